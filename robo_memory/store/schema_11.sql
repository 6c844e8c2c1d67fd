-- Counting rows reads a whole index, and every search needs their number.
CREATE TABLE tally (memories INTEGER NOT NULL);
INSERT INTO tally SELECT count(*) FROM memory;
