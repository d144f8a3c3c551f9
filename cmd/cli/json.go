package cli

import (
	"errors"
	"math"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// jsonOptions give the output of encoding/json, with null for the numbers that JSON lacks.
var jsonOptions = json.JoinOptions(
	jsonv1.DefaultOptionsV1(),
	jsontext.EscapeForHTML(false),
	jsontext.WithIndent("  "),
	json.WithMarshalers(json.MarshalToFunc(nullUnlessFinite)),
)

func nullUnlessFinite(encoder *jsontext.Encoder, x float64) error {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return encoder.WriteToken(jsontext.Null)
	}
	return errors.ErrUnsupported // asks for the default encoding
}

// printJSON writes a result as JSON. NaN and infinities become null.
func (c *console) printJSON(result any) error {
	data, err := json.Marshal(result, jsonOptions)
	if err != nil {
		return err
	}
	c.printf("%s\n", data)
	return nil
}
