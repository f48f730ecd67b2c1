#include <cstdio>
#include <map>

#include "bench/bench.hpp"

int main(int argc, char** argv) try {
  using namespace haarness::bench;
  const std::map<std::string, void (*)(const std::string&)> tables{{"headline", headline},
                                                                   {"cascades", every_cascade},
                                                                   {"primitives", primitives},
                                                                   {"large", large},
                                                                   {"fusion", fusion}};
  if (argc < 2 || argc > 3 || !tables.contains(argv[1])) {
    std::fputs("usage: cpu_bench headline|cascades|primitives|large|fusion [FILTER]\n", stderr);
    return 2;
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  tables.at(argv[1])(argc == 3 ? argv[2] : "");
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "cpu_bench: %s\n", error.what());
  return 1;
}
