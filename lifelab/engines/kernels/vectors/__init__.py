"""Operations on whole vectors of cells, written as LLVM code."""
