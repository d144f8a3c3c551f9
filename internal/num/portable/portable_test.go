package portable

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// ulps returns the distance from want to got in units of want's last place.
func ulps(got, want float64) float64 {
	if math.Float64bits(got) == math.Float64bits(want) || math.IsNaN(got) && math.IsNaN(want) {
		return 0
	}
	if got == want { // zeros of opposite signs
		return math.Inf(1)
	}
	size := math.Abs(want)
	return math.Abs(got-want) / (math.Nextafter(size, math.Inf(1)) - size)
}

var specials = []float64{
	0, math.Copysign(0, -1), 1, -1, 2, -2, 3, -3, 0.5, -0.5, 1e300, -1e300, math.Inf(1), math.Inf(-1), math.NaN(),
}

func TestAgreesWithPackageMath(t *testing.T) {
	for _, c := range []struct {
		name      string
		got, want func(float64) float64
		reach     float64
		tolerance float64 // in ulps, for the errors of both
	}{
		{"Exp", Exp, math.Exp, 709, 2},
		{"Log", Log, math.Log, 3, 1},
		{"Log", Log, math.Log, 1e300, 1},
		{"Sinh", Sinh, math.Sinh, 709, 6},
		{"Cosh", Cosh, math.Cosh, 709, 6},
		{"Tanh", Tanh, math.Tanh, 30, 6},
		{"Gamma", Gamma, math.Gamma, 170, 200},
	} {
		stream := rand.New(rand.NewPCG(1, 2))
		inputs := append([]float64{}, specials...)
		for range 20000 {
			x := (2*stream.Float64() - 1) * c.reach
			inputs = append(inputs, x, math.Ldexp(x, -stream.IntN(60)))
		}
		for _, x := range inputs {
			if got, want := c.got(x), c.want(x); !(ulps(got, want) <= c.tolerance) {
				t.Fatalf("%s(%v) = %v, want %v", c.name, x, got, want)
			}
		}
	}
}

func TestEndsOfTheRange(t *testing.T) {
	for i, c := range [][2]float64{
		{Exp(709.78), 1.7928227943945155e308},
		{Exp(709.79), math.Inf(1)},
		{Exp(-745), 5e-324},
		{Exp(-745.2), 0},
		{Log(5e-324), -1074 * math.Ln2},
		{Pow(2, -1074), 5e-324},
		{Pow(2, 1023), 0x1p1023},
		{Pow(0x1p-1070, 0.25), math.Sqrt2 * 0x1p-268},
		{Pow(10, 22), 1e22},
		{Pow(-3, 5), -243},
		{Gamma(-250.5), math.Copysign(0, -1)},
	} {
		if ulps(c[0], c[1]) != 0 {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
}

func TestPowHasTheSpecialCasesOfPackageMath(t *testing.T) {
	for _, x := range specials {
		for _, y := range specials {
			if got, want := Pow(x, y), math.Pow(x, y); !(ulps(got, want) <= 1) {
				t.Errorf("Pow(%v, %v) = %v, want %v", x, y, got, want)
			}
		}
	}
}

// math.Pow loses an ulp at each squaring, so the reference is x^(n/8) by roots and products of 200 bits.
func TestPowIsWithinAnUlp(t *testing.T) {
	stream := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		x := math.Exp(math.Ldexp(stream.Float64()-0.5, 3-stream.IntN(12)))
		n := stream.IntN(400)
		root := big.NewFloat(x).SetPrec(200)
		root.Sqrt(root).Sqrt(root).Sqrt(root)
		power := big.NewFloat(1).SetPrec(200)
		for range n {
			power.Mul(power, root)
		}
		want, _ := power.Float64()
		if got := Pow(x, float64(n)/8); !(ulps(got, want) <= 1) {
			t.Fatalf("Pow(%v, %d/8) = %v, want %v", x, n, got, want)
		}
	}
}

var sink float64

func BenchmarkFunctions(b *testing.B) {
	for name, f := range map[string]func(float64) float64{
		"Exp": Exp, "math.Exp": math.Exp, "Log": Log, "math.Log": math.Log,
		"Pow":      func(x float64) float64 { return Pow(x, 1.5) },
		"math.Pow": func(x float64) float64 { return math.Pow(x, 1.5) },
	} {
		b.Run(name, func(b *testing.B) {
			for i := range b.N {
				sink += f(float64(i&1023)/64 + 0.1)
			}
		})
	}
}
