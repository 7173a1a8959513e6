package core

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const maxFilterTokens = 4096

// filterToken matches a quoted value, an operator or a word. Any other
// character is a token of its own, which no rule accepts. A quoted value has
// no escapes, so it cannot hold an apostrophe.
var filterToken = regexp.MustCompile(`'[^']*'|==|<>|!=|[=(),]|[^\s'"=(),<>!]+|\S`)

type predicate func(Object) bool

// filter is a parsed filter or query parameter.
type filter struct {
	matches    predicate
	attributes []string
}

func invalidFilter(expression, reason string) error {
	return Invalid("INVALID_FILTER", "The filter %s is not valid: %s.", expression, reason).
		Advise("Use the form attribute operator 'value'.")
}

func parseFilter(expression string) (filter, error) {
	inner := strings.TrimSpace(expression)
	if len(inner) >= 2 && inner[0] == '"' && inner[len(inner)-1] == '"' {
		inner = inner[1 : len(inner)-1]
	}
	p := filterParser{tokens: filterToken.FindAllString(inner, maxFilterTokens+1)}
	if len(p.tokens) > maxFilterTokens {
		return filter{}, invalidFilter(expression, "it is too long")
	}
	matches, err := p.alternatives()
	if err == nil && len(p.tokens) > 0 {
		err = fmt.Errorf("unexpected %s", p.tokens[0])
	}
	if err != nil {
		return filter{}, invalidFilter(expression, err.Error())
	}
	return filter{matches: matches, attributes: p.attributes}, nil
}

type filterParser struct {
	tokens     []string
	attributes []string
}

func (p *filterParser) next() string {
	if len(p.tokens) == 0 {
		return ""
	}
	token := p.tokens[0]
	p.tokens = p.tokens[1:]
	return token
}

func (p *filterParser) accept(word string) bool {
	found := len(p.tokens) > 0 && strings.EqualFold(p.tokens[0], word)
	if found {
		p.next()
	}
	return found
}

func (p *filterParser) alternatives() (predicate, error) {
	left, err := p.conjunction()
	if err != nil || !p.accept("OR") {
		return left, err
	}
	right, err := p.alternatives()
	return func(doc Object) bool { return left(doc) || right(doc) }, err
}

func (p *filterParser) conjunction() (predicate, error) {
	left, err := p.term()
	if err != nil || !p.accept("AND") {
		return left, err
	}
	right, err := p.conjunction()
	return func(doc Object) bool { return left(doc) && right(doc) }, err
}

func (p *filterParser) term() (predicate, error) {
	if p.accept("NOT") {
		inner, err := p.term()
		return func(doc Object) bool { return !inner(doc) }, err
	}
	if !p.accept("(") {
		return p.comparison()
	}
	inner, err := p.alternatives()
	if err == nil && !p.accept(")") {
		err = errors.New("a parenthesis is not closed")
	}
	return inner, err
}

func (p *filterParser) comparison() (predicate, error) {
	attribute, err := p.value()
	if err != nil {
		return nil, err
	}
	p.attributes = append(p.attributes, attribute)
	negated := p.accept("NOT")
	test, err := p.test()
	return func(doc Object) bool {
		value := attributeOf(doc, attribute)
		if items, ok := value.([]any); ok {
			return negated != slices.ContainsFunc(items, func(item any) bool { return test(Scalar(item)) })
		}
		return negated != test(Scalar(value))
	}, err
}

func (p *filterParser) test() (func(string) bool, error) {
	if p.accept("IN") {
		values, err := p.valueList()
		return func(text string) bool { return slices.Contains(values, text) }, err
	}
	operator := strings.ToLower(p.next())
	value, err := p.value()
	if err != nil {
		return nil, err
	}
	return comparisonTest(operator, value)
}

func (p *filterParser) valueList() ([]string, error) {
	var values []string
	for separator := "("; p.accept(separator); separator = "," {
		value, err := p.value()
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	if len(values) == 0 || !p.accept(")") {
		return nil, errors.New("IN takes a list in parentheses")
	}
	return values, nil
}

func (p *filterParser) value() (string, error) {
	token := p.next()
	switch {
	case len(token) >= 2 && token[0] == '\'':
		return token[1 : len(token)-1], nil
	case token == "" || strings.ContainsAny(token, `'"=(),<>!`):
		return "", errors.New("a value in single quotes is expected")
	case strings.EqualFold(token, "NULL"):
		return "", nil
	}
	return token, nil
}

func comparisonTest(operator, value string) (func(string) bool, error) {
	switch operator {
	case "=", "eq":
		return func(text string) bool { return strings.EqualFold(text, value) }, nil
	case "ne", "<>", "!=":
		return func(text string) bool { return !strings.EqualFold(text, value) }, nil
	case "==", "seq":
		return func(text string) bool { return text == value }, nil
	case "sne":
		return func(text string) bool { return text != value }, nil
	case "lt", "le", "gt", "ge":
		accepted := map[string][]int{"lt": {-1}, "le": {-1, 0}, "gt": {1}, "ge": {0, 1}}[operator]
		return func(text string) bool { return slices.Contains(accepted, compareValues(text, value)) }, nil
	case "matches":
		return patternTest("(?is)", wildcards(value, "%"))
	case "smatches":
		return patternTest("(?s)", wildcards(value, "%"))
	case "like":
		return patternTest("(?s)", wildcards(value, `\*`))
	case "regex":
		return patternTest("(?is)", value)
	case "sregex":
		return patternTest("(?s)", value)
	}
	return nil, fmt.Errorf("%q is not an operator", operator)
}

func wildcards(pattern, anyRun string) string {
	return strings.NewReplacer(anyRun, ".*", "_", ".").Replace(regexp.QuoteMeta(pattern))
}

func patternTest(mode, pattern string) (func(string) bool, error) {
	if pattern == "" {
		return nil, errors.New("the pattern is empty")
	}
	compiled, err := regexp.Compile(mode + "^(?:" + pattern + ")$")
	if err != nil {
		return nil, err
	}
	return compiled.MatchString, nil
}
