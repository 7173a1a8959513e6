package interconnect

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

type portMonitor struct {
	Enabled     types.Bool   `tfsdk:"enabled"           ov:"enablePortMonitor"`
	AnalyzerURI types.String `tfsdk:"analyzer_port_uri" ov:"analyzerPort.portUri"`

	Ports mapper.Blocks[monitoredPort] `tfsdk:"monitored_port" ov:"monitoredPorts"`
}

type monitoredPort struct {
	URI       types.String `tfsdk:"port_uri"  ov:"portUri,key"`
	Direction types.String `tfsdk:"direction" ov:"portMonitorConfigInfo"`
}

func portMonitorBlock() schema.Block {
	return attrs.Single("Mirroring of servers' traffic to an uplink.", attrs.Map{
		"enabled":           attrs.Bool("Whether traffic is mirrored."),
		"analyzer_port_uri": attrs.URI("URI of the uplink that gets the copy. It must be in no uplink set."),
	}, attrs.Blocks{"monitored_port": attrs.List("A downlink whose traffic is mirrored. It is known by `port_uri`.", attrs.Map{
		"port_uri":  attrs.Required(attrs.URI("URI of the port, as `oneview_interconnect_port` gives it.")),
		"direction": suchAs("Which traffic is mirrored. Default: both ways", "MonitoredBoth"),
	}, nil)})
}

func completeMonitor(base, monitor jsondoc.Object) {
	if monitor.Equal(base) {
		return
	}
	monitor.Fill(jsondoc.Object{"type": "port-monitor"})
	monitor.Object("analyzerPort").Fill(jsondoc.Object{"portMonitorConfigInfo": "AnalyzerPort"})
	for _, port := range monitor.Objects("monitoredPorts") {
		port.Fill(jsondoc.Object{"portMonitorConfigInfo": "MonitoredBoth"})
	}
}
