//===- polycover.cpp - The command-line tool ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Driver/Driver.h"

int main(int Argc, char **Argv) { return polycover::runDriver(Argc, Argv); }
