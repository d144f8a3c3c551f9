//go:build !linux

package memory

// leftByUlimits finds no limit, as macOS does not enforce those on memory and Windows has none.
func leftByUlimits() uint64 { return Unlimited }
