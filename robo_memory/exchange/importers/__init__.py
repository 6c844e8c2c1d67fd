"""Each module reads the store or the files of one other tool."""
