/* A C program that loads, runs and unloads each C++ plug-in that it is given. */
#include <dlfcn.h>

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    void *plugin = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
    if (!plugin) return 1;
    ((void (*)(void))dlsym(plugin, "run"))();
    dlclose(plugin);
  }
  return 0;
}
