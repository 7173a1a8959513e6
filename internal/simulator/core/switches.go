package core

// TaskReply is the way in which a 202 names its task.
type TaskReply string

// The forms of a 202. The zero value sends a Location header and the task as the body.
const (
	TaskInLocation         TaskReply = "location"
	TaskInAbsoluteLocation TaskReply = "absolute-location"
	TaskInHeader           TaskReply = "header" // X-Task-URI
	TaskInBody             TaskReply = "body"
)

// Switches choose between behaviours that differ among appliances, or that no
// public source settles. The simulator guide lists the default of each.
type Switches struct {
	TaskReply TaskReply `other:"header"`

	// IgnoreFilters makes every collection ignore filter and query.
	IgnoreFilters bool
	// FilterTasksByURI obeys a task filter on uri, which is otherwise ignored.
	FilterTasksByURI bool
	// RepeatNextPage makes the last page name itself as the next one.
	RepeatNextPage bool

	// LoginBanner refuses a login that lacks loginMsgAck.
	LoginBanner bool
	// DefaultDirectory sends a login that names no domain to DirectoryDomain.
	DefaultDirectory bool

	// EchoPasswords reads iLO passwords back, in place of null.
	EchoPasswords bool
	// RefuseNullPasswords refuses a null iLO password in place of keeping the
	// old one. A managementProcessor sent back exactly as it was read still
	// passes, as does an account that a profile is taking from its template.
	RefuseNullPasswords bool
	// RefuseNoILOAddress refuses a profile on a server whose iLO has no address.
	RefuseNoILOAddress bool

	// KeepInitialize leaves a controller's initialize true after it was used.
	KeepInitialize bool
	// NullJBODDriveName nulls the name of a logical drive that has a
	// sasLogicalJBODId, in place of refusing it.
	NullJBODDriveName bool
	// AllowJBODIDGaps lets an update leave gaps in the ids of the JBODs.
	AllowJBODIDGaps bool
	// JBODsStayInFrame refuses a JBOD on a blade of another frame.
	JBODsStayInFrame bool
	// WipeDrivesOnLeave wipes a server's logical drives when its profile leaves it.
	WipeDrivesOnLeave bool
	// ListChosenDrives fills in physicalDrives and spareDrives where the appliance chose the drives.
	ListChosenDrives bool
	// FixedCachePolicies refuses to change the cache policies of an applied logical drive.
	FixedCachePolicies bool
	// RefuseImportWithDrives refuses a controller that imports and lists logical drives when it is first applied.
	RefuseImportWithDrives bool
	// RefuseShortJBODs refuses a standalone JBOD without both sizes, and an attachment that does not describe its JBOD.
	RefuseShortJBODs bool
	// ManualStorageUpdates makes an update from the template leave an applied profile's local storage alone.
	ManualStorageUpdates bool
	// NoStorageInventory answers 404 for every server's localStorage and localStorageV2.
	NoStorageInventory bool

	// IgnoreShutdown makes every operating system ignore a graceful shutdown.
	// Simulator.IgnoreShutdown does so for one server.
	IgnoreShutdown bool
	// CompleteIgnoredShutdown ends the task of an ignored shutdown in
	// Completed, in place of Error. The server stays on.
	CompleteIgnoredShutdown bool
	// AllowSamePowerState completes a request for the state that the server is
	// already in, in place of failing its task.
	AllowSamePowerState bool
	// OldPowerRefusal words the refusal of a running server as older releases
	// do, with no ServerNotOff code and no list of sections.
	OldPowerRefusal bool
	// OnlineBIOS lets BIOS settings change while the server is on.
	OnlineBIOS bool

	// NullFirmwareActivation reads every firmwareActivationType back as null.
	NullFirmwareActivation bool
	// WholeSections refuses a profile or template that leaves out what HPE's clients
	// always send: the lists of a managed section, deleteAdministratorAccount, the
	// lines around a keytab, and managed for a rack server's Fibre Channel connection.
	WholeSections bool
	// AnyBIOSSetting accepts BIOS ids that the hardware type does not list.
	AnyBIOSSetting bool
	// BootNeedsManageBoot refuses a bootable connection without manageBoot.
	BootNeedsManageBoot bool
	// RefuseDeleteInUse refuses to delete a network or network set that a
	// profile or template names, and an uplink set that carries a profile's network.
	RefuseDeleteInUse bool

	// PoolsStayDiscovered ignores the managedPools of a storage system, and
	// reads them back empty. Only a PUT of a pool then manages it.
	PoolsStayDiscovered bool
	// NoDomainsAfterStoreServ has a Primera, Alletra 9000 or Alletra MP that is added report no domains.
	NoDomainsAfterStoreServ bool
	// KeepDepartedNetworks leaves a network in the uplink sets that track a network set which it has left.
	KeepDepartedNetworks bool
}
