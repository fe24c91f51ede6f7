// Criterion words its differences with libgit2, which on Debian parses every root certificate of
// the system as it starts. That is a quarter of a short check, which never goes online. So this
// takes the place of the function that reads them, and the process then trusts no server at all.
int mbedtls_x509_crt_parse_file(void *chain, const char *path) {
    (void)chain, (void)path;
    return 0;
}
