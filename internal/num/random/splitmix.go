package random

// SplitMix is the generator SplitMix64 (Steele, Lea and Flood, 2014), for loops so short that a call to a [Stream]
// would show: it is inlined. Seed it by [Derive].
type SplitMix uint64

// Uint64 returns 64 random bits, which makes the generator a math/rand/v2.Source.
func (s *SplitMix) Uint64() uint64 {
	*s += 0x9e3779b97f4a7c15
	z := uint64(*s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
