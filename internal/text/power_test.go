package text

import "testing"

func TestPowersOfTenPassTheRangeOfFloats(t *testing.T) {
	for exponent, want := range map[float64]string{-2: "0.01", -1000.5: "3.16e-1001", 399.99999: "1.00e+400"} {
		if got := PowerOfTen(exponent, 6); got != want {
			t.Errorf("10^%v is written %s, want %s", exponent, got, want)
		}
	}
}
