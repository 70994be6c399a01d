"""A long document as the separate policies that it holds, each with what governs it elsewhere."""
