//===- FrontEnd.cpp - A front end's side of the channel -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Driver/FrontEnd.h"
#include "Channel.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

using namespace llvm;
using namespace polycover;

int polycover::serveFrontEnd(int Argc, char **Argv, FrontEnd Check) {
  if (Argc != 2 || StringRef(Argv[1]) != "--serve=" POLYCOVER_VERSION) {
    errs() << sys::path::filename(Argv[0])
           << ": error: this program is run by polycover " POLYCOVER_VERSION
              ", and is of no use alone\n";
    return 2;
  }

  // Do not outlive a driver that was killed.
  prctl(PR_SET_PDEATHSIG, SIGKILL);

  // The channel arrives as standard input, where a compiler that the front end
  // starts would inherit it.
  Channel Driver(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  if (!std::freopen("/dev/null", "r", stdin))
    return 2;

  std::optional<Request> Asked = Driver.receive<Request>();
  if (!Asked)
    return 2;
  while (std::optional<Input> File = Driver.receive<Input>())
    if (!Driver.send(Outcome::of(Check(*File, *Asked))))
      return 2;
  return 0;
}

Expected<std::vector<UnitResult>>
polycover::attributeTo(const Input &File,
                       Expected<std::vector<UnitResult>> Units) {
  if (!Units)
    return createStringError(File.Name +
                             ": error: " + toString(Units.takeError()));
  for (UnitResult &Unit : *Units)
    Unit.File = File.Name;
  return Units;
}
