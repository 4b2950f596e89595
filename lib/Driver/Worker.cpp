//===- Worker.cpp - The driver's side of a front end ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Worker.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace polycover;

/// How much of what a dying program prints goes into the error.
static constexpr size_t MaxLastWords = 2000;

Worker::~Worker() {
  if (Process != 0)
    stop();
}

Error Worker::start() {
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) != 0)
    return errorCodeToError(errnoAsErrorCode());
  Link.emplace(Ends[0]);
  Channel TheirEnd(Ends[1]);
  Log = memfd_create("log", MFD_CLOEXEC);
  if (Log < 0)
    return errorCodeToError(errnoAsErrorCode());
  fcntl(Log, F_SETFL, O_APPEND);

  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  scope_exit Release([&] { posix_spawn_file_actions_destroy(&Actions); });
  posix_spawn_file_actions_adddup2(&Actions, Ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&Actions, Log, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&Actions, Log, STDERR_FILENO);

  char Serve[] = "--serve=" POLYCOVER_VERSION;
  char *Arguments[] = {Program.data(), Serve, nullptr};
  if (int Failure = posix_spawn(&Process, Program.c_str(), &Actions, nullptr,
                                Arguments, environ)) {
    Process = 0;
    close(Log);
    return errorCodeToError({Failure, std::generic_category()});
  }
  // If the program is gone already, the first input finds that out.
  Link->send(Asked);
  return Error::success();
}

std::string Worker::stop() {
  Link.reset();
  int Status = 0;
  sys::RetryAfterSignal(-1, ::waitpid, Process, &Status, 0);
  Process = 0;

  std::string LastWords(MaxLastWords, '\0');
  LastWords.resize(
      std::max<ssize_t>(0, pread(Log, LastWords.data(), MaxLastWords, 0)));
  close(Log);

  std::string End = WIFSIGNALED(Status)
                        ? "crashed on this file (" +
                              std::string(strsignal(WTERMSIG(Status))) + ")"
                        : "gave up on this file (exit status " +
                              std::to_string(WEXITSTATUS(Status)) + ")";
  if (StringRef Said = StringRef(LastWords).trim(); !Said.empty())
    End += ":\n" + Said.str();
  return End;
}

Outcome Worker::check(const Input &File) {
  StringRef Name = sys::path::filename(Program);
  bool IsUsed = Process != 0;
  if (!IsUsed && !sys::fs::exists(Program))
    return Outcome::failure(
        File.Name + ": this polycover was built without the front end '" +
        Program + "'");
  if (!IsUsed)
    if (Error Failure = start())
      return Outcome::failure(File.Name + ": cannot start the front end '" +
                              Program + "': " + toString(std::move(Failure)));

  if (Link->send(File)) {
    if (Timeout != 0 && !Link->isReadyWithin(Timeout)) {
      kill(Process, SIGKILL);
      stop();
      return Outcome::failure(File.Name +
                              ": not checked within the --timeout of " +
                              Twine(Timeout) + " s");
    }
    if (std::optional<Outcome> Result = Link->receive<Outcome>())
      return std::move(*Result);
  }

  std::string End = stop();
  // An earlier input may have done the damage, so only a fresh start counts.
  if (IsUsed)
    return check(File);
  return Outcome::failure(File.Name + ": " + Name + " " + End);
}
