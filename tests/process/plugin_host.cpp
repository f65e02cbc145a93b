// Loads libraries that each hold Heddle, as an interpreter does, runs them in turn, and unloads them. Twice.
#include <dlfcn.h>

#include <cstdio>
#include <vector>

int main(int argc, char** argv) {
  for (int round = 0; round < 2; ++round) {
    std::vector<void*> plugins;
    for (int k = 1; k < argc; ++k) {
      if (plugins.emplace_back(dlopen(argv[k], RTLD_NOW)) == nullptr) return std::puts(dlerror()), 1;
      for (void* plugin : plugins) reinterpret_cast<void (*)()>(dlsym(plugin, "run_plugin"))();
    }
    for (void* plugin : plugins) dlclose(plugin);
  }
}
