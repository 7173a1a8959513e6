package simulator

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

// The collections that the simulator serves.
const (
	ConnectionTemplatesPath          = "/rest/connection-templates"
	DriveEnclosuresPath              = "/rest/drive-enclosures"
	EnclosureGroupsPath              = "/rest/enclosure-groups"
	EnclosuresPath                   = "/rest/enclosures"
	EthernetNetworksPath             = "/rest/ethernet-networks"
	FCNetworksPath                   = "/rest/fc-networks"
	FCoENetworksPath                 = "/rest/fcoe-networks"
	FirmwarePath                     = "/rest/firmware-drivers"
	HardwarePath                     = "/rest/server-hardware"
	HardwareTypesPath                = "/rest/server-hardware-types"
	JBODAttachmentsPath              = "/rest/sas-logical-jbod-attachments"
	JBODsPath                        = "/rest/sas-logical-jbods"
	NetworkSetsPath                  = "/rest/network-sets"
	ProfilesPath                     = "/rest/server-profiles"
	SASInterconnectTypesPath         = "/rest/sas-interconnect-types"
	SASInterconnectsPath             = "/rest/sas-interconnects"
	SASLogicalInterconnectGroupsPath = "/rest/sas-logical-interconnect-groups"
	SASLogicalInterconnectsPath      = "/rest/sas-logical-interconnects"
	ScopesPath                       = "/rest/scopes"
	StoragePoolsPath                 = "/rest/storage-pools"
	StorageSystemsPath               = "/rest/storage-systems"
	TasksPath                        = "/rest/tasks"
	TemplatesPath                    = "/rest/server-profile-templates"
	VolumeTemplatesPath              = "/rest/storage-volume-templates"
	VolumesPath                      = "/rest/storage-volumes"
)

// store holds the documents of every collection.
type store struct {
	docs     map[string]object   // by URI
	order    map[string][]string // the URIs of a collection, oldest first
	loaded   map[string]bool     // the URIs that came from [Simulator.Load]
	revision int
}

func newStore() store {
	return store{docs: map[string]object{}, order: map[string][]string{}, loaded: map[string]bool{}}
}

func newURI(collection string) string { return collection + "/" + uuid.NewString() }

func collectionOf(uri string) string { return uri[:max(strings.LastIndex(uri, "/"), 0)] }
func idOf(uri string) string         { return uri[strings.LastIndex(uri, "/")+1:] }
func categoryOf(uri string) string   { return strings.TrimPrefix(collectionOf(uri), "/rest/") }

func timestamp() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000Z") }

// put stores a copy of doc at uri, and returns the copy.
func (st *store) put(uri string, doc object) object {
	stored := doc.clone().set(object{"uri": uri, "category": categoryOf(uri), "created": timestamp()})
	if old, ok := st.docs[uri]; ok {
		stored["created"] = old["created"]
	} else {
		st.order[collectionOf(uri)] = append(st.order[collectionOf(uri)], uri)
	}
	st.docs[uri] = stored
	st.change(uri, nil)
	return stored
}

// change sets values in the document at uri, if there is one, and moves its eTag.
func (st *store) change(uri string, values object) {
	if doc, ok := st.docs[uri]; ok {
		st.revision++
		doc.set(values)
		doc["modified"] = timestamp()
		doc["eTag"] = fmt.Sprintf("%d/%d", time.Now().UnixMilli(), st.revision)
	}
}

func (st *store) drop(uri string) {
	delete(st.docs, uri)
	collection := collectionOf(uri)
	st.order[collection] = slices.DeleteFunc(st.order[collection], func(member string) bool { return member == uri })
}

func (st *store) members(collection string) []object {
	members := make([]object, len(st.order[collection]))
	for i, uri := range st.order[collection] {
		members[i] = st.docs[uri]
	}
	return members
}

// linked returns the document that doc points to at key, or nil.
func (st *store) linked(doc object, key string) object { return st.docs[doc.text(key)] }

// checkName refuses a document that has no name, or the name of another in its collection.
func (st *store) checkName(doc object) error {
	name, uri := doc.name(), doc.uri()
	if strings.TrimSpace(name) == "" {
		return invalid("MISSING_NAME", "A name is required.")
	}
	for _, other := range st.order[collectionOf(uri)] {
		if other != uri && st.docs[other].name() == name {
			return invalid("DUPLICATE_NAME", "A resource with the name %s already exists.", mention(st.docs[other])).
				advise("Specify a unique name.")
		}
	}
	return nil
}

// checkUnused refuses to delete a resource that a member of the collections refers to.
func (st *store) checkUnused(doc object, collections ...string) error {
	for _, collection := range collections {
		for _, user := range st.members(collection) {
			if mentions(user, doc.uri()) {
				return invalid("RESOURCE_IN_USE", "%s cannot be deleted because %s uses it.", mention(doc), mention(user)).
					advise("Remove the references to it and try again.")
			}
		}
	}
	return nil
}
