package script

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/nashlab/nashlab/internal/num/portable"
)

func TestMathIsPortable(t *testing.T) {
	names := commonBuiltins(nil)
	evaluate := func(expression string) (starlark.Value, error) {
		return starlark.EvalOptions(&syntax.FileOptions{}, &starlark.Thread{}, "", expression, names)
	}
	for call, want := range map[string]func(float64) float64{
		"math.exp(%v)":      portable.Exp,
		"math.sinh(%v)":     portable.Sinh,
		"math.cosh(%v)":     portable.Cosh,
		"math.tanh(%v)":     portable.Tanh,
		"math.gamma(%v)":    portable.Gamma,
		"math.pow(%v, 1.3)": func(x float64) float64 { return portable.Pow(x, 1.3) },
		"pow(%v, 1.3)":      func(x float64) float64 { return portable.Pow(x, 1.3) },
		"pow(%v, -9)":       func(x float64) float64 { return math.Pow(x, -9) },
		"math.sqrt(%v)":     math.Sqrt,
	} {
		for k := 1; k < 300; k++ {
			x := float64(k) / 7
			if got, err := evaluate(fmt.Sprintf(call, x)); err != nil || got != starlark.Float(want(x)) {
				t.Fatalf("%s at %v: got %v and %v, want %v", call, x, got, err, want(x))
			}
		}
	}
	if _, err := evaluate(`math.exp("1")`); err == nil ||
		!strings.Contains(err.Error(), "got string, want float or int") {
		t.Errorf("a string as the argument: %v", err)
	}
}
