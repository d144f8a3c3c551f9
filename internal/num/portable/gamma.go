package portable

import "math"

// Gamma returns the gamma function of x, to within a few ulps.
func Gamma(x float64) float64 {
	// Up to 33 math.Gamma uses a recurrence and a rational function, and no math.Exp. Nor does it at the poles.
	size := math.Abs(x)
	if !(size > 33) || x > 172 || x < 0 && x == math.Floor(x) {
		return math.Gamma(x) //nolint:forbidigo // See above.
	}
	// Stirling's series for Γ(size), as two factors that do not overflow.
	size = min(size, 200) // Γ(−200.5) is zero already
	w := 1 / (size * size)
	series := (1.0/12 - float64(w*(1.0/360-float64(w*(1.0/1260-float64(w*(1.0/1680))))))) / size
	root := Pow(size, size/2-0.25)
	rest := root * Exp(-size) * Exp(series) * (math.Sqrt2 * math.SqrtPi)
	if x > 0 {
		return root * rest
	}
	// Euler's reflection formula.
	nearest := math.Round(x)
	sine := math.Sin(math.Pi * (x - nearest))
	if math.Mod(nearest, 2) != 0 {
		sine = -sine
	}
	return math.Pi / (sine * size) / root / rest
}
