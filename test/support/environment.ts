// Landingpad, gdb and llvm-symbolizer all ask these servers for debug files. A test may reach only a server of its own.
delete process.env.DEBUGINFOD_URLS;
