// A plugin that keeps clang-tidy's checks out of the system's headers. clang-tidy 14 tries every
// check on every declaration there and then throws the findings away, which is most of its time on
// a small file. A check still sees whatever the project's code refers to.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace {

struct Narrower : clang::ASTConsumer {
    void HandleTranslationUnit(clang::ASTContext &context) override {
        std::vector<clang::Decl *> own;
        // This leaves out what is in a precompiled header, which is then never read.
        for (clang::Decl *declaration : context.getTranslationUnitDecl()->noload_decls()) {
            if (!context.getSourceManager().isInSystemHeader(declaration->getLocation())) {
                own.push_back(declaration);
            }
        }
        context.setTraversalScope(own);
    }
};

struct Plugin : clang::PluginASTAction {
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &,
                                                          llvm::StringRef) override {
        return std::make_unique<Narrower>();
    }
    bool ParseArgs(const clang::CompilerInstance &, const std::vector<std::string> &) override {
        return true;
    }
    ActionType getActionType() override {
        return AddBeforeMainAction;
    }
};

const clang::FrontendPluginRegistry::Add<Plugin> entry("tidy-scope", "skips system headers");

} // namespace
