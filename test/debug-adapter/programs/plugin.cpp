// NAME is defined on the command line, to make plug-ins that differ in nothing else.
static void NAME() { throw 1; }

extern "C" void run() {
  try {
    NAME();
  } catch (int) {
  }
}
