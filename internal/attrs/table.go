package attrs

import (
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

// A Table turns JSON objects into an attribute that holds flat objects. The
// mapper reads lists only into blocks, which a resource cannot compute.
type Table []Column

// Column is one attribute of a row, and its JSON path.
type Column struct {
	Name, Path, Description string
	Holds                   Cell
}

// Cell is the type of a column.
type Cell int

// A column holds a string unless it says otherwise.
const (
	Text Cell = iota
	Number
	Flag
	Texts
)

// Attribute is a read-only list of the rows.
func (t Table) Attribute(description string) schema.ListNestedAttribute {
	columns := Map{}
	for _, c := range t {
		text := ReadOnlyString(c.Description)
		byCell := map[Cell]schema.Attribute{Text: text, Texts: SetOf(text)}
		byCell[Number], byCell[Flag] = ReadOnlyInt(c.Description), ReadOnlyBool(c.Description)
		columns[c.Name] = byCell[c.Holds]
	}
	row := schema.NestedAttributeObject{Attributes: columns}
	return schema.ListNestedAttribute{MarkdownDescription: description, Computed: true, NestedObject: row}
}

// SetAttribute is a read-only set of the rows. It has no nested schema, which
// the Framework is slow to walk for each element of a set.
func (t Table) SetAttribute(subject string) schema.SetAttribute {
	names := make([]string, len(t))
	for i, c := range t {
		names[i] = c.Name
	}
	description := subject + ", each with " + codeList(names) + "."
	return schema.SetAttribute{MarkdownDescription: description, Computed: true, ElementType: t.rowType()}
}

func (t Table) rowType() types.ObjectType {
	rowType, _ := t.Attribute("").NestedObject.Type().(types.ObjectType)
	return rowType
}

// Distinct returns a list's rows as a set.
func (t Table) Distinct(rows types.List) types.Set {
	var distinct []attr.Value
	seen := map[string]bool{}
	for _, row := range rows.Elements() {
		if text := row.String(); !seen[text] {
			distinct, seen[text] = append(distinct, row), true
		}
	}
	return types.SetValueMust(t.rowType(), distinct)
}

// ReadAt reads the array at key.
func (t Table) ReadAt(doc jsondoc.Object, key string) (types.List, error) {
	rows, err := jsondoc.ObjectsIn(doc[key], key)
	if err != nil {
		return types.ListNull(t.rowType()), err
	}
	return t.Read(rows, func(i int) string { return fmt.Sprintf("%s[%d]", key, i) })
}

// ReadOneAt reads the object at key as a list of one, or of none if it is null.
func (t Table) ReadOneAt(doc jsondoc.Object, key string) (types.List, error) {
	switch row := doc[key].(type) {
	case nil:
		return t.Read(nil, nil)
	case jsondoc.Object:
		return t.Read([]jsondoc.Object{row}, func(int) string { return key })
	}
	return types.ListNull(t.rowType()), &jsondoc.TypeError{Path: key, Want: "an object", Got: doc[key]}
}

// Read names a faulty row by where.
func (t Table) Read(rows []jsondoc.Object, where func(i int) string) (_ types.List, err error) {
	rowType, elements := t.rowType(), make([]attr.Value, len(rows))
	for i, row := range rows {
		cells := map[string]attr.Value{}
		for _, c := range t {
			if cells[c.Name], err = c.read(row, where(i)); err != nil {
				return types.ListNull(rowType), err
			}
		}
		elements[i] = types.ObjectValueMust(rowType.AttrTypes, cells)
	}
	return types.ListValueMust(rowType, elements), nil
}

func (c Column) read(row jsondoc.Object, where string) (attr.Value, error) {
	path := jsondoc.NewPath(c.Path)
	if c.Holds == Text {
		text, err := path.Text(row, where)
		return mapper.StringOrNull(text), err
	}
	value, err := path.Get(row, where)
	switch {
	case err != nil:
		return nil, err
	case c.Holds == Texts:
		return readTexts(value, path.Under(where))
	case c.Holds == Flag:
		return readFlag(value, path.Under(where))
	case value == nil:
		return types.Int64Null(), nil
	}
	number, _ := value.(json.Number)
	n, err := number.Int64()
	if err != nil {
		return nil, &jsondoc.TypeError{Path: path.Under(where), Want: "a whole number", Got: value}
	}
	return types.Int64Value(n), nil
}

func readFlag(value jsondoc.Value, where string) (attr.Value, error) {
	switch value := value.(type) {
	case nil:
		return types.BoolNull(), nil
	case bool:
		return types.BoolValue(value), nil
	}
	return nil, &jsondoc.TypeError{Path: where, Want: "true or false", Got: value}
}

// readTexts leaves out null elements.
func readTexts(value jsondoc.Value, where string) (attr.Value, error) {
	array, isArray := value.(jsondoc.Array)
	if !isArray && value != nil {
		return nil, &jsondoc.TypeError{Path: where, Want: "an array", Got: value}
	}
	var texts []string
	for i, element := range array {
		if text, ok := element.(string); ok {
			texts = append(texts, text)
		} else if element != nil {
			return nil, &jsondoc.TypeError{Path: fmt.Sprintf("%s[%d]", where, i), Want: "a string", Got: element}
		}
	}
	return mapper.StringSet(texts), nil
}
