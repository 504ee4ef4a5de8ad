// A DLL with a C++ runtime of its own.
extern "C" __declspec(dllexport) void catches() {
  try {
    throw 1;
  } catch (int) {
  }
}

extern "C" __declspec(dllexport) void crashes() { __builtin_trap(); }
