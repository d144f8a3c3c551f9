package vec

import "unsafe"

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

// Descend extends a realization plan by one block of len(parent) decisions:
//
//	out[a·lanes+i] = plan[parent[i]]·policy[a·lanes+i]
//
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

// Ascend passes the values of decisions up to their parent sequences: it adds child[i] to value[parent[i]], in order.
// Every parent must be an index into value.
func Ascend(value, child []float64, parent []int32) {
	child = child[:len(parent)]
	if level != pureGo && len(parent) >= Width && len(parent)%Width == 0 {
		ascendVector(value, child, parent)
		return
	}
	for i, p := range parent {
		value[p] += child[i]
	}
}

// MaxOverActions sets best[i] to the greatest of value[a·lanes+i] over a, where lanes is len(best).
func MaxOverActions(best, value []float64) {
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
