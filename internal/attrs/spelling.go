package attrs

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/mapper"
)

// spelling validates a string, and tells the mapper which spellings are alike.
type spelling struct {
	spell func(typed string) string
	// same, if set, accepts more replies than those that are spelt alike.
	same func(spelt, reply string) bool
	// check, if set, says what is wrong with a value.
	check   func(spelt string) (problem string)
	lenient bool // a problem is only a warning
	needed  bool // "" is checked too
}

var _ mapper.Meaning = spelling{}

func (s spelling) Spell(typed string) string { return s.spell(typed) }

func (s spelling) Same(typed, reply string) bool {
	typed, reply = s.spell(typed), s.spell(reply)
	return typed == reply || (s.same != nil && s.same(typed, reply))
}

func (spelling) Description(context.Context) string { return "a well-formed value" }

func (s spelling) MarkdownDescription(ctx context.Context) string { return s.Description(ctx) }

func (s spelling) ValidateString(_ context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	if typed := req.ConfigValue.ValueString(); mapper.Known(req.ConfigValue) && (typed != "" || s.needed) {
		s.report(req.Path, typed, &resp.Diagnostics)
	}
}

func (s spelling) report(where path.Path, typed string, diags *diag.Diagnostics) {
	if s.check == nil {
		return
	}
	switch problem, name := s.check(s.spell(typed)), lastName(where); {
	case problem == "":
	case s.lenient:
		diags.AddAttributeWarning(where, fmt.Sprintf("Unknown %s %q", name, typed), problem)
	default:
		diags.AddAttributeError(where, fmt.Sprintf("Invalid %s %q", name, typed), problem)
	}
}

func lastName(where path.Path) string {
	step, _ := where.Steps().LastStep()
	return fmt.Sprint(step)
}

// Name is the required name of an object. Outer spaces do not count.
func Name(description string) schema.StringAttribute {
	return Required(String(description, spelling{spell: strings.TrimSpace, needed: true, check: func(name string) string {
		if name == "" {
			return "A name must not be empty."
		}
		return ""
	}}))
}

// Trimmed is a string whose outer spaces do not count.
func Trimmed(description string) schema.StringAttribute {
	return String(description, spelling{spell: strings.TrimSpace})
}

// Caseless is a string whose letter case and outer spaces do not count.
func Caseless(description string) schema.StringAttribute {
	return String(description, spelling{spell: strings.TrimSpace, same: strings.EqualFold})
}

// Spelt is a string with rules of its own for how it is sent, and for which
// replies satisfy it.
func Spelt(description string, spell func(string) string, same func(spelt, reply string) bool) schema.StringAttribute {
	return String(description, spelling{spell: spell, same: same})
}

// Capitalised spells a slot or port as the appliance does: "Mezz 3:1-a".
func Capitalised(typed string) string {
	letters := []rune(strings.ToLower(strings.Join(strings.Fields(typed), " ")))
	if len(letters) > 0 {
		letters[0] = unicode.ToUpper(letters[0])
	}
	return string(letters)
}

// PEM is a certificate, whose line endings do not count.
func PEM(description string) schema.StringAttribute {
	return String(description, spelling{
		spell: strings.NewReplacer("\r\n", "\n", "\ufeff", "").Replace,
		same:  func(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) },
	})
}

// Canonical returns the value that typed stands for, or else typed, trimmed.
func Canonical(typed string, values ...string) string {
	typed = strings.TrimSpace(typed)
	if i := slices.IndexFunc(values, func(value string) bool { return strings.EqualFold(value, typed) }); i >= 0 {
		return values[i]
	}
	return typed
}

// Enum is one of the appliance's values. It is open, because releases add
// values: one that is not listed gets a warning, and is sent.
func Enum(description string, values ...string) schema.StringAttribute {
	s := oneOf(values, unknownValueAdvice)
	s.lenient = true
	return String(description+" Values: "+codeList(values)+".", s)
}

// EnumWithAlias is an [Enum] that takes another word for one of its values.
func EnumWithAlias(description, alias, value string, others ...string) schema.StringAttribute {
	values := append(slices.Clone(others), value)
	s := oneOf(values, unknownValueAdvice)
	s.lenient = true
	s.spell = func(typed string) string {
		if Canonical(typed, alias) == alias {
			return value
		}
		return Canonical(typed, values...)
	}
	return String(fmt.Sprintf("%s Values: %s, which may be written `%s`.", description, codeList(values), alias), s)
}

const unknownValueAdvice = "The known values are %s. It is sent as it is, in case a newer OneView has it."

// Choice is one of the provider's own values. Any other is an error.
func Choice(description string, values ...string) schema.StringAttribute {
	return Uncomputed(String(description+" Values: "+codeList(values)+".", oneOf(values, "Use one of %s.")))
}

func oneOf(values []string, advice string) spelling {
	return spelling{
		spell: func(typed string) string { return Canonical(typed, values...) },
		same:  strings.EqualFold,
		check: func(value string) string {
			if slices.Contains(values, value) {
				return ""
			}
			return fmt.Sprintf(advice, strings.Join(values, ", "))
		},
	}
}

func codeList(values []string) string { return "`" + strings.Join(values, "`, `") + "`" }

// URI is the URI of an object in one of the collections or, with none given,
// of any object.
func URI(description string, collections ...string) schema.StringAttribute {
	shape := "/rest/<collection>/<id>"
	if len(collections) > 0 {
		shape = strings.Join(collections, "/<id> or ") + "/<id>"
	}
	return String(description, spelling{
		spell: func(typed string) string {
			uri, _ := CleanURI(typed, collections...)
			return uri
		},
		check: func(uri string) string {
			if _, ok := CleanURI(uri, collections...); ok {
				return ""
			}
			return "Expected a URI of the form " + shape + ". Use the uri attribute of a resource or data source."
		},
	})
}

// CleanURI returns a URI as the appliance spells it, and whether it is that of
// an object in one of the collections or, with none given, in any.
func CleanURI(typed string, collections ...string) (uri string, ok bool) {
	typed = strings.TrimSpace(typed)
	if len(collections) == 0 {
		trimmed := strings.TrimRight(typed, "/")
		collection := strings.ToLower(trimmed[:max(strings.LastIndex(trimmed, "/"), 0)])
		if strings.HasPrefix(collection, "/rest/") && !strings.ContainsAny(collection, ".?#%") {
			collections = []string{collection}
		}
	}
	for _, collection := range collections {
		if uri, ok := (client.Kind{Collection: collection}).URI(typed); ok {
			return uri, true
		}
	}
	return typed, false
}

// Address is a MAC address or a WWN of so many bytes, in any letter case.
func Address(description string, bytes int) schema.StringAttribute {
	return String(description, spelling{
		spell: func(typed string) string { return strings.ReplaceAll(strings.TrimSpace(typed), "-", ":") },
		same: func(a, b string) bool {
			return strings.EqualFold(strings.ReplaceAll(a, ":", ""), strings.ReplaceAll(b, ":", ""))
		},
		check: func(address string) string {
			if parsed, err := net.ParseMAC(address); err == nil && len(parsed) == bytes {
				return ""
			}
			return fmt.Sprintf("Expected %d pairs of hexadecimal digits, joined by colons.", bytes)
		},
	})
}

// Digits is a whole number, or one of some words, held in a string.
func Digits(description string, words ...string) schema.StringAttribute {
	return String(description, spelling{
		spell: func(typed string) string {
			if n, err := strconv.Atoi(strings.TrimSpace(typed)); err == nil {
				return strconv.Itoa(n)
			}
			return Canonical(typed, words...)
		},
		check: func(value string) string {
			n, err := strconv.Atoi(value)
			if (err == nil && n >= 0) || slices.Contains(words, value) {
				return ""
			}
			return "Expected " + strings.Join(append([]string{"a whole number"}, words...), " or ") + "."
		},
	})
}

// SetOf is an optional set whose elements are like the given string.
func SetOf(element schema.StringAttribute) schema.SetAttribute {
	return schema.SetAttribute{
		MarkdownDescription: element.MarkdownDescription, ElementType: types.StringType,
		Optional: element.Optional, Computed: element.Computed,
		Validators: []validator.Set{eachOf(element)},
	}
}

// ListOf is an optional list whose elements are like the given string.
func ListOf(element schema.StringAttribute) schema.ListAttribute {
	return schema.ListAttribute{
		MarkdownDescription: element.MarkdownDescription, ElementType: types.StringType,
		Optional: element.Optional, Computed: element.Computed,
		Validators: []validator.List{eachOf(element)},
	}
}

// ReadOnlyMap is a map of strings that the provider reports.
func ReadOnlyMap(description string) schema.MapAttribute {
	return schema.MapAttribute{MarkdownDescription: description, ElementType: types.StringType, Computed: true}
}

// each applies a spelling to every element of a list or set.
type each struct{ spelling }

func eachOf(element schema.StringAttribute) each {
	for _, v := range element.Validators {
		if s, ok := v.(spelling); ok {
			return each{s}
		}
	}
	return each{spelling{spell: func(typed string) string { return typed }}}
}

func (e each) ValidateSet(_ context.Context, req validator.SetRequest, resp *validator.SetResponse) {
	e.validate(req.Path, req.ConfigValue, &resp.Diagnostics)
}

func (e each) ValidateList(_ context.Context, req validator.ListRequest, resp *validator.ListResponse) {
	e.validate(req.Path, req.ConfigValue, &resp.Diagnostics)
}

func (e each) validate(where path.Path, collection mapper.Collection, diags *diag.Diagnostics) {
	for _, element := range collection.Elements() {
		switch text, _ := element.(types.String); {
		case text.IsUnknown():
		case text.ValueString() == "":
			name := lastName(where)
			diags.AddAttributeError(where, "Empty element in "+name, "Remove the null or empty string from "+name+".")
		default:
			e.report(where, text.ValueString(), diags)
		}
	}
}
