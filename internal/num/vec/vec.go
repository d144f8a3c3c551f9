// Package vec holds the vector kernels of the engine.
//
// Each kernel has a pure-Go twin, and on amd64 AVX2 and AVX-512 versions picked at
// run time; the build tag purego leaves those out. All give the same bits: lanes
// hold separate outputs, so every sum keeps its order, and nothing is fused.
package vec

import (
	"cmp"
	"slices"
	"unsafe"
)

const (
	// Width is the number of float64 in the widest vector.
	Width = 8
	// Slack is how many numbers a matrix product may write past its last output.
	Slack = tileWidth
)

// Padded rounds n up to whole vectors.
func Padded(n int) int { return (n + Width - 1) / Width * Width }

// Aligned returns n zeros that start on a cache line.
func Aligned(n int) []float64 { return aligned[float64](n) }

func aligned[T uint64 | float64](n int) []T {
	const line, size = 64, 8
	buffer := make([]T, n+line/size)
	skip := int(-uintptr(unsafe.Pointer(&buffer[0]))%line) / size
	return buffer[skip : skip+n : skip+n]
}

// Dot returns the sum of x[i]·y[i]; y must be at least as long as x. Whole vectors
// are summed lane by lane, the lanes are folded in halves, and the rest follows in order.
func Dot(x, y []float64) (sum float64) {
	y = y[:len(x)]
	whole := len(x) &^ (Width - 1)
	switch {
	case whole == 0:
	case level != pureGo:
		sum = dotVector(x[:whole], y)
	default:
		var s [Width]float64
		for i := range whole {
			s[i%Width] += float64(x[i] * y[i])
		}
		sum = ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]))
	}
	for i := whole; i < len(x); i++ {
		sum += float64(x[i] * y[i])
	}
	return sum
}

// AddScaled adds a·x to dst, which must be at least as long.
func AddScaled(dst []float64, a float64, x []float64) {
	dst = dst[:len(x)]
	done := 0
	if level != pureGo && len(x) >= Width {
		done = len(x) &^ (Width - 1)
		addScaledVector(dst[:done], a, x[:done])
	}
	for i := done; i < len(x); i++ {
		dst[i] += float64(a * x[i])
	}
}

// Descend sets out[a·lanes+i] to plan[parent[i]]·policy[a·lanes+i], where lanes is len(parent).
// Every parent must be an index into plan.
func Descend(out, policy, plan []float64, parent []int32) {
	out = out[:len(policy)]
	lanes := len(parent)
	if level != pureGo && lanes%Width == 0 {
		descendVector(out, policy, plan, parent)
		return
	}
	for i, p := range parent {
		reach := plan[p]
		for at := i; at < len(policy); at += lanes {
			out[at] = reach * policy[at]
		}
	}
}

// Ascend adds worth[i] to value[parent[i]], in order. Every parent must be an index into value.
func Ascend(value, worth []float64, parent []int32) {
	worth = worth[:len(parent)]
	if level != pureGo && len(parent) >= Width && len(parent)%Width == 0 {
		ascendVector(value, worth, parent)
		return
	}
	for i, p := range parent {
		value[p] += worth[i]
	}
}

// Best sets best[i] to the greatest of value[a·lanes+i] over a, where lanes is len(best).
func Best(best, value []float64) {
	lanes := len(best)
	if level != pureGo && lanes%Width == 0 {
		bestVector(best, value)
		return
	}
	for i := range best {
		most := value[i]
		for at := i + lanes; at < len(value); at += lanes {
			if value[at] > most {
				most = value[at]
			}
		}
		best[i] = most
	}
}

// DotInOrder is [Dot] summed from first to last, which suits short slices and rounds differently.
func DotInOrder(x, y []float64) (sum float64) {
	for i, v := range x {
		sum += float64(v * y[i])
	}
	return sum
}

// SumInOrder adds up x from first to last.
func SumInOrder(x []float64) (sum float64) {
	for _, v := range x {
		sum += v
	}
	return sum
}

// Zeros returns n zeros, in the memory of s if that has room.
func Zeros[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// UpTo returns 0, 1, …, n-1.
func UpTo(n int) []int {
	s := make([]int, n)
	for i := range s {
		s[i] = i
	}
	return s
}

// Heaviest returns up to n of the places, those of greatest weight, in ascending order.
// Of equal weights the earlier is taken. It reorders places.
func Heaviest(places []int, weights []float64, n int) []int {
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	places = places[:min(n, len(places))]
	slices.Sort(places)
	return places
}
