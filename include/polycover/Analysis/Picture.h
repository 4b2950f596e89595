//===- Picture.h - A map of who writes where ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A picture shows a plane of an array at fixed sizes. Each cell is exactly one
// element, so it is never blurred; a large array loses rows and columns, but
// never those of a witness.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_ANALYSIS_PICTURE_H
#define POLYCOVER_ANALYSIS_PICTURE_H

#include "polycover/Support/Location.h"
#include <optional>
#include <string>
#include <vector>

namespace polycover {

struct Picture {
  enum class State {
    /// Outside the array, and not accessed.
    Absent,
    /// Not written, and not asked to be.
    Unwritten,
    Missed,
    /// Possibly, or only in part.
    MaybeWritten,
    Written,
    WrittenTwice,
    OutOfBounds
  };

  struct Cell {
    State Is = State::Absent;
    /// For the written states: the position of its last writer in Writers.
    unsigned Writer = 0;

    bool hasWriter() const {
      return Is >= State::MaybeWritten && Is <= State::WrittenTwice;
    }
    bool operator==(const Cell &Other) const {
      return Is == Other.Is && Writer == Other.Writer;
    }
  };

  struct Index {
    std::string Value;
    /// Set if indices are left out between the one before and this one.
    bool FollowsBreak = false;
  };

  /// The cell of a witness.
  struct Mark {
    unsigned Row = 0, Column = 0;
  };

  struct Panel {
    std::vector<Index> Rows, Columns;
    /// Row by row.
    std::vector<Cell> Cells;
    std::vector<Mark> Marks;

    const Cell &at(size_t Row, size_t Column) const {
      return Cells[Row * Columns.size() + Column];
    }
  };

  struct Writer {
    std::string Statement;
    Location Loc;
  };

  /// So many writers can be told apart; the first ones matter most.
  static constexpr unsigned WritersWithLetters = 20;

  /// Such as `n = 4`.
  std::vector<std::string> Sizes;
  /// For each dimension, the subscript of the plane, or nothing for the rows
  /// and columns. With fewer than two dimensions, the one row has no value.
  std::vector<std::string> Slice;
  std::vector<Writer> Writers;

  /// Runs of neighbouring elements: at the edges, and around the witness.
  Panel Detail;
  /// Evenly spread elements, for a large array under PictureDetail::All.
  std::optional<Panel> Overview;
};

} // namespace polycover

#endif // POLYCOVER_ANALYSIS_PICTURE_H
