//===- TextFile.cpp - Files that people write -----------------------------===//

#include "profile/io/TextFile.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

std::string heapprof::convertToUtf8(StringRef Text) {
  std::string Converted;
  const ArrayRef<char> Bytes(Text.data(), Text.size());
  if (hasUTF16ByteOrderMark(Bytes) &&
      convertUTF16ToUTF8String(Bytes, Converted))
    Text = Converted;
  Text.consume_front("\xEF\xBB\xBF");
  return Text.str();
}

static Expected<std::string> normalize(StringRef Text) {
  if (Text.contains('\0'))
    return createStringError("not a text file; save it as UTF-8");
  std::string Result;
  while (!Text.empty()) {
    if (Text.consume_front("\r\n") || Text.consume_front("\r")) {
      Result += '\n';
    } else if (Text.consume_front("\xC2\xA0")) {
      Result += ' ';
    } else {
      Result += Text.front();
      Text = Text.drop_front();
    }
  }
  return Result;
}

Expected<std::string> heapprof::readTextFile(StringRef Path) {
  const auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return errorCodeToError(File.getError());
  return normalize(convertToUtf8((*File)->getBuffer()));
}
