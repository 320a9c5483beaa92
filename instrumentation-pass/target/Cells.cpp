//===- Cells.cpp - What all updates of cells share ------------------------===//

#include "instrumentation-pass/target/Cells.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

#include <bit>
#include <iterator>

using namespace llvm;

namespace heapprof {

using detail::Cell;

/// Prefers to end a piece where a lane ends. Other updates then tend to cut the
/// same pieces, and the processor can forward each store to the next load.
static size_t sizeOfFirstPiece(ArrayRef<Cell> Cells, size_t Unit) {
  const size_t Largest = std::min(std::bit_floor(Cells.size()), Unit);
  for (size_t Size = Largest; Size != 0; Size /= 2)
    if (Size == Cells.size() || Cells[Size].Starts != 0)
      return Size;
  return Largest;
}

static void cutAdjacent(int64_t Offset, ArrayRef<Cell> Cells, size_t Unit,
                        size_t MaxUnits, SmallVectorImpl<Piece> &Pieces) {
  while (!Cells.empty()) {
    size_t Size = sizeOfFirstPiece(Cells, Unit);
    while (Size % Unit == 0 && Size < std::min(MaxUnits * Unit, Cells.size()) &&
           sizeOfFirstPiece(Cells.drop_front(Size), Unit) == Unit)
      Size += Unit;
    Pieces.push_back({Offset, {Cells.begin(), Cells.begin() + Size}});
    Offset += static_cast<int64_t>(Size);
    Cells = Cells.drop_front(Size);
  }
}

SmallVector<Piece> cutIntoPieces(const Steps &Added, size_t Unit,
                                 size_t MaxUnits) {
  // The cells of a gap may be those of another thread's object.
  SmallVector<Piece> Pieces;
  SmallVector<Cell, 16> Adjacent;
  for (const auto &[Offset, Step] : Added) {
    Adjacent.push_back(Step);
    if (Added.contains(Offset + 1))
      continue;
    cutAdjacent(Offset + 1 - std::ssize(Adjacent), Adjacent, Unit, MaxUnits,
                Pieces);
    Adjacent.clear();
  }
  return Pieces;
}

Constant *constantInMemory(Module &M, StringRef Kind, StringRef Bytes,
                           Align Alignment) {
  const std::string Name = ("heapprof." + Kind + "." + toHex(Bytes)).str();
  Constant *Contents =
      ConstantDataArray::getString(M.getContext(), Bytes, /*AddNull=*/false);
  return M.getOrInsertGlobal(Name, Contents->getType(), [&] {
    auto *Global =
        new GlobalVariable(M, Contents->getType(), /*isConstant=*/true,
                           GlobalValue::PrivateLinkage, Contents, Name);
    Global->setAlignment(Alignment);
    // Assembly reaches it by a 32-bit offset, as it does the runtime.
    Global->setCodeModel(CodeModel::Small);
    Global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
    return Global;
  });
}

Constant *updateRecord(Module &M, detail::Plane Which, const Piece &Some) {
  const detail::Update Header = {Which,
                                 static_cast<uint8_t>(Some.Cells.size())};
  return constantInMemory(
      M, "update",
      (bytesOf(ArrayRef(Header)) + bytesOf(ArrayRef(Some.Cells))).str(),
      Align(sizeof(Cell)));
}

} // namespace heapprof
