package memory

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// leftByUlimits returns what ulimit -v and -d leave for the heap. Both count what is mapped and not what is used,
// and the Go runtime maps hundreds of MiB of address space as it starts.
func leftByUlimits() uint64 {
	const arena = 64 << 20 // the runtime reserves address space in steps of this size
	var mapped, data, other uint64
	statm, _ := os.ReadFile("/proc/self/statm") // without it, nothing counts as mapped
	_, _ = fmt.Sscan(string(statm), &mapped, &other, &other, &other, &other, &data)
	page := uint64(os.Getpagesize())
	return min(left(unix.RLIMIT_AS, mapped*page+arena), left(unix.RLIMIT_DATA, data*page))
}

func left(resource int, taken uint64) uint64 {
	const least = 16 << 20 // what is mapped already has room for so much
	var limit unix.Rlimit
	if unix.Getrlimit(resource, &limit) != nil {
		return Unlimited
	}
	return max(limit.Cur, taken+least) - taken
}
