// The driver's functions are defined as warpsim_entry_NAME. Their public names are weak aliases,
// since a program that looks them up often keeps each in a variable of the same name.
#pragma once

#define EXPORT_ENTRY(name)                                                                         \
    extern __typeof__(warpsim_entry_##name) name                                                   \
        __attribute__((weak, alias("warpsim_entry_" #name)));
