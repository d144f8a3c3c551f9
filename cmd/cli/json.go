package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"regexp"
)

// printJSON writes a result as JSON, which has no NaN or infinity: they become null.
func (c *console) printJSON(result any) error {
	data, err := encode(result)
	if _, unsupported := errors.AsType[*json.UnsupportedValueError](err); unsupported {
		data, err = encode(withStandIns(reflect.ValueOf(result)).Interface())
		data = standIn.ReplaceAll(data, []byte("null$1"))
	}
	if err != nil {
		return err
	}
	c.printf("%s", data)
	return nil
}

func encode(result any) ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(result)
	return b.Bytes(), err
}

// standIn matches math.MaxFloat64, which no payoff reaches. A line that holds a string ends in a quote.
var standIn = regexp.MustCompile(`(?m)1\.7976931348623157e\+308(,?)$`)

// withStandIns returns a copy of v in which every float64 that is not finite is math.MaxFloat64.
func withStandIns(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	switch kind := v.Kind(); {
	case v.IsZero():
	case kind == reflect.Float64 && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)):
		c.SetFloat(math.MaxFloat64)
	case kind == reflect.Pointer:
		c.Set(withStandIns(v.Elem()).Addr())
	case kind == reflect.Interface:
		c.Set(withStandIns(v.Elem()))
	case kind == reflect.Struct:
		replaceFields(c)
	case kind == reflect.Slice || kind == reflect.Array:
		if kind == reflect.Slice {
			c.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		}
		for i := range v.Len() {
			c.Index(i).Set(withStandIns(v.Index(i)))
		}
	case kind == reflect.Map:
		c.Set(reflect.MakeMap(v.Type()))
		for key, value := range v.Seq2() {
			c.SetMapIndex(key, withStandIns(value))
		}
	}
	return c
}

func replaceFields(s reflect.Value) {
	for i := range s.NumField() {
		if field := s.Field(i); field.CanSet() {
			field.Set(withStandIns(field))
		} else if s.Type().Field(i).Anonymous && field.Kind() == reflect.Struct {
			replaceFields(field)
		}
	}
}
