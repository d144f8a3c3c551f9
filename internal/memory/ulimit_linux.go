package memory

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// leftByUlimits returns what ulimit -v and -d leave for the heap. Both count what is mapped and not what is used,
// and the Go runtime maps hundreds of MiB of address space as it starts.
func leftByUlimits() uint64 {
	var mapped, data, other uint64
	statm, _ := os.ReadFile("/proc/self/statm") // without it, nothing counts as mapped
	_, _ = fmt.Sscan(string(statm), &mapped, &other, &other, &other, &other, &data)
	page := uint64(os.Getpagesize())
	return min(left(unix.RLIMIT_AS, mapped*page), left(unix.RLIMIT_DATA, data*page))
}

func left(resource int, taken uint64) uint64 {
	const least = 32 << 20 // the heap maps ahead, so small work is tried even if nothing seems left
	var limit unix.Rlimit
	if unix.Getrlimit(resource, &limit) != nil {
		return Unlimited
	}
	return max(limit.Cur, taken+least) - taken
}
