package vec

// Partition copies the words of from, in order, to low if their top bit is clear and
// otherwise to high, and returns how many went to low and how many have the next bit
// set. Low and high must have room for Width more than from, where it may leave
// arbitrary values. From and low may start at the same place.
func Partition(low, high, from []uint64) (lows, marked int) {
	low = low[:len(from)+Width]
	high = high[:len(from)+Width]
	done := 0
	if level != pureGo && len(from) >= Width {
		done = len(from) &^ (Width - 1)
		lows, marked = partitionVector(low, high, from[:done])
	}
	// Each word is written to both, and only one count goes up, so that there is no branch to mispredict.
	for i := done; i < len(from); i++ {
		word := from[i]
		low[lows] = word
		high[i-lows] = word
		lows += int(^word >> 63)
		marked += int(word >> 62 & 1)
	}
	return lows, marked
}
