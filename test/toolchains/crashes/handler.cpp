// A Windows program with the usual DbgHelp crash handler. It crashes in the way that its argument names.
#include <windows.h>

#include <dbghelp.h>

#include <cstdio>
#include <cstring>

namespace {

void printFrame(HANDLE process, DWORD64 address) {
    SYMBOL_INFO_PACKAGE symbol{};
    symbol.si.SizeOfStruct = sizeof symbol.si;
    symbol.si.MaxNameLen = sizeof symbol.name;
    IMAGEHLP_MODULE64 module{};
    module.SizeOfStruct = sizeof module;
    IMAGEHLP_LINE64 line{};
    line.SizeOfStruct = sizeof line;
    DWORD column = 0;

    std::printf("%s() : [%s] ", SymFromAddr(process, address, nullptr, &symbol.si) ? symbol.si.Name : "N/A",
                SymGetModuleInfo64(process, address, &module) ? module.ModuleName : "N/A");
    if (SymGetLineFromAddr64(process, address, &column, &line))
        std::printf("(File: %s @Line %lu)\n", line.FileName, line.LineNumber);
    else
        std::printf("(File: N/A @Line N/A)\n");
}

LONG WINAPI report(EXCEPTION_POINTERS* pointers) {
    const EXCEPTION_RECORD& record = *pointers->ExceptionRecord;
    std::printf("ErrorCode: %08lX\nAddress: %p\nFlags: %08lX\nCallStack: \n", record.ExceptionCode,
                record.ExceptionAddress, record.ExceptionFlags);

    HANDLE process = GetCurrentProcess();
    SymSetOptions(SYMOPT_LOAD_LINES | SYMOPT_UNDNAME);
    SymInitialize(process, nullptr, TRUE);
    CONTEXT context = *pointers->ContextRecord;
    STACKFRAME64 frame{};
    frame.AddrPC = {context.Rip, 0, AddrModeFlat};
    frame.AddrStack = {context.Rsp, 0, AddrModeFlat};
    frame.AddrFrame = {context.Rbp, 0, AddrModeFlat};
    // A caller's address is the one after its call.
    for (int back = 0; StackWalk64(IMAGE_FILE_MACHINE_AMD64, process, GetCurrentThread(), &frame, &context, nullptr,
                                   SymFunctionTableAccess64, SymGetModuleBase64, nullptr);
         back = 1)
        printFrame(process, frame.AddrPC.Offset - back);
    std::fflush(stdout);
    return EXCEPTION_EXECUTE_HANDLER;
}

}  // namespace

int share(const int* total, int people) {
    return *total / people;  // shares
}

int main(int count, char** arguments) {
    SetUnhandledExceptionFilter(report);
    const int total = 12;
    return share(std::strcmp(arguments[1], "null") == 0 ? nullptr : &total, count - 2);  // asks
}
