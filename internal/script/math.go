package script

import (
	"fmt"
	"maps"
	"math"

	starmath "go.starlark.net/lib/math"
	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"

	"github.com/nashlab/nashlab/internal/num/portable"
)

// mathModule is Starlark's math, with portable versions of the functions whose last bit depends on the processor.
// A game's digest would otherwise differ between the nodes of a cluster.
var mathModule = func() *starlarkstruct.Module {
	members := maps.Clone(starmath.Module.Members)
	for name, function := range map[string]func(float64) float64{
		"exp":   portable.Exp,
		"sinh":  portable.Sinh,
		"cosh":  portable.Cosh,
		"tanh":  portable.Tanh,
		"gamma": portable.Gamma,
	} {
		members[name] = newBuiltin(name, func(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
			var x floatArgument
			err := starlark.UnpackPositionalArgs(name, args, kwargs, 1, &x)
			return starlark.Float(function(float64(x))), err
		})
	}
	members["pow"] = newBuiltin("pow", func(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		var x, y floatArgument
		err := starlark.UnpackPositionalArgs("pow", args, kwargs, 2, &x, &y)
		return starlark.Float(floatPower(float64(x), float64(y))), err
	})
	module := &starlarkstruct.Module{Name: "math", Members: members}
	module.Freeze()
	return module
}()

// floatArgument unpacks an int or a float.
type floatArgument float64

func (f *floatArgument) Unpack(value starlark.Value) error {
	x, ok := starlark.AsFloat(value)
	if !ok {
		return fmt.Errorf("got %s, want float or int", value.Type())
	}
	*f = floatArgument(x)
	return nil
}

// floatPower returns x^y. Whole powers and square roots are the same on every processor in package math too, and
// taking them from there keeps the digests of scripts that discount by pow(0.9, round).
func floatPower(x, y float64) float64 {
	if y == math.Trunc(y) || math.Abs(y) == 0.5 {
		return math.Pow(x, y) //nolint:forbidigo // These cases do not reach math.Exp.
	}
	return portable.Pow(x, y)
}
