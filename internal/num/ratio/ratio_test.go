package ratio

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestShortcutsAgreeWithMathBig(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	texts := []string{
		"0", "-0.0", ".5", "5.", "+1E+2", "0e-99", "9007199254740993", "9007199254740995", "9999999999999999999",
	}
	for range 20_000 {
		texts = append(texts, strconv.FormatFloat(random.NormFloat64(), 'g', -1, 64),
			fmt.Sprintf("%de%d", random.Int64()>>random.IntN(63), random.IntN(50)-30))
	}
	read := 0
	for _, text := range texts {
		negative, num, den, ok := Decimal(text)
		if !ok {
			continue
		}
		read++
		want, _ := new(big.Rat).SetString(text)
		nearest, _ := want.Float64()
		got := New(negative, num, den)
		opposite := Neg(got)
		if got.String() != want.String() || Float(got) != nearest || opposite.String() != want.Neg(want).String() {
			t.Fatalf("%s is read as %s or %v, with the opposite %s", text, got, Float(got), opposite)
		}
	}
	if read < len(texts)/2 || half.String() != "1/2" {
		t.Errorf("read %d of %d numbers, and a half is %s", read, len(texts), half)
	}
}

func TestDecimalLeavesOtherTextAlone(t *testing.T) {
	for _, text := range []string{
		"", "-", ".", "e5", "1e", "1e+", "1.2.3", "1/2", "1 ", "--1", "0x10", "1_0", "1e1.5", "1e100",
		"99999999999999999999",
	} {
		if _, _, _, ok := Decimal(text); ok {
			t.Errorf("%q is read", text)
		}
	}
}
