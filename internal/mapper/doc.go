// Package mapper carries values between Terraform, typed models and the
// appliance's JSON documents, and decides which nested blocks are ours.
//
// A model is a struct of Framework values, [Block] and [Blocks]. Each field
// names its attribute and its exact JSON path:
//
//	VLANID types.Int64 `tfsdk:"vlan_id" ov:"vlanId,fixed"`
//
// A schema may use only some of a model's fields, so that a profile, a template
// and their data sources share their sections. A string field may also stand
// behind a number or boolean attribute, where the legacy types disagree.
//
// The path "-" marks a value that is not in the document, and "." a block that
// only groups others. A path that starts with "@" is in a linked document.
// Options follow the path:
//
//	readonly    never sent
//	createonly  sent only with a new object or element
//	fixed       cannot change: replaces the object, or is an error inside a block
//	volatile    unknown in a plan that changes its block
//	follows=a|b unknown in a plan that changes one of these siblings
//	implied     a switch that its block's other values turn on: volatile until it is true
//	initial=x   the text that a create plans for it
//	needs=a     stays null, and is never unknown, while that sibling is unset
//	key         identifies an element; the first key that is set counts
//	qualifier   keys count only among elements that agree on it; unset, it is its default, or any;
//	            several defaults stand for each other
//	renamable   a key that may change, if the element's "layout" values do not
//	layout      see renamable
//	assigned    chosen by the appliance if unset or ""; an import ignores it
//	default=x   an import ignores it while it has this value
//	consumed    used up when its element is made, and not reported afterwards
//	unless=a|b:x neither sent nor read while a is set, or b is x
//	with=a|b:x  goes, unless it is declared, when a changes, or b changes to other than x; it follows them
//	echoed      a secret that replies show, so that a change to it is drift
//	number,bool the JSON type of a value that the model holds as a string
//	nonzero     0 means none, which is null in JSON
//
// An argument that is Sensitive and not Computed is a secret: sent, never read.
// Its _wo and _wo_version arguments need no field of their own.
package mapper
