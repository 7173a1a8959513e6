package mapper

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"

	"terraform-provider-oneview/internal/jsondoc"
)

// Differs compares two documents without their secrets, which the appliance
// does not read back.
func (m *Mapper[M]) Differs(a, b jsondoc.Object) bool {
	a, b = a.Clone(), b.Clone()
	m.root.stripSecrets(a)
	m.root.stripSecrets(b)
	return !a.Equal(b)
}

func (o *object) stripSecrets(node jsondoc.Object) {
	for _, f := range o.leaves {
		if f.secret && f.sent() {
			f.path.Set(node, nil)
		}
	}
	for _, f := range o.blocks {
		if f.sent() {
			for _, child := range f.decodedNodes(node) {
				f.element.stripSecrets(child)
			}
		}
	}
}

// Secrets returns the secrets that a model holds.
func (m *Mapper[M]) Secrets(model *M) []string { return m.root.secrets(itemOf(model)) }

func (o *object) secrets(it item) (secrets []string) {
	o.anyLeaf(it, func(f *field, value attr.Value) bool {
		if f.secret && f.isSet(value) && !isStandIn(value) {
			secrets = append(secrets, text(value))
		}
		return false
	})
	return secrets
}

// CopySecrets gives a model the secrets of another that has the same elements.
func (m *Mapper[M]) CopySecrets(to, from *M) { m.root.copySecrets(itemOf(to), itemOf(from)) }

func (o *object) copySecrets(to, from item) {
	for _, f := range o.leaves {
		if f.secret && to.exists() {
			to.set(f, from.get(f))
		}
	}
	for _, f := range o.blocks {
		for i, it := range to.items(f) {
			f.element.copySecrets(it, at(from.items(f), i))
		}
	}
}

// RemoveSecrets makes every sensitive attribute of a model null.
func (m *Mapper[M]) RemoveSecrets(model *M) { m.root.removeSecrets(itemOf(model)) }

func (o *object) removeSecrets(it item) {
	for _, f := range o.leaves {
		if f.sensitive {
			it.set(f, f.null)
		}
	}
	for _, f := range o.blocks {
		for _, child := range it.items(f) {
			f.element.removeSecrets(child)
		}
	}
}
