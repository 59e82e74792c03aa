package frameworks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// A framework is the keys of one library, and the rules by which the library uses them.
type framework struct {
	// tables are the framework's keys in property files, and beanTables its properties in XML.
	tables, beanTables []*table
	// ownsBean reports whether a bean is a pool or a client that read will return. It may be nil.
	ownsBean func(*spring.Bean) bool
	// read returns what the framework builds, and tells the config's report of rows and findings. It is given the
	// Feign and Ribbon clients, which its guards may wrap. No read sees another's result.
	read func(*config, clients) parts
}

// frameworks is in the order of a report's rows. A key that the tables of two frameworks match goes to the first.
var frameworks = []framework{
	{tables: []*table{hystrixCommand, hystrixPool}, read: readHystrix},
	// readClients reads these before any other, because the others are given the clients.
	{tables: []*table{ribbon, feignClient, feignDefaults, feignConnections, feignHystrix, feignBreaker}},
	{tables: []*table{zuulProxy}, read: readZuul},
	{tables: append([]*table{cloudBreaker}, resilience4jModules...), read: readResilience4j},
	{tables: []*table{bootExecutor, bootScheduler, virtualThreads}, read: readBoot},
	{beanTables: slices.Concat(executorTables, httpClientTables), ownsBean: isExecutorOrClient, read: readBeans},
	{tables: bootClientTables, read: readExecutorsInCode},
	{tables: []*table{gateway}, read: readGateway},
	{tables: []*table{tomcat, jetty, undertow}, read: readServer},
	{tables: []*table{hikari}, read: readHikari},
	{tables: []*table{druid}, read: readDruid},
	{read: readDynamicDataSources},
	{tables: []*table{tomcatJDBC, dbcp2, r2dbc}, read: readOtherPools},
	{tables: []*table{redis, redisBeforeBoot3}, read: readRedis},
}

// allTables returns the tables of every framework.
func allTables() (tables, beanTables []*table) {
	for _, f := range frameworks {
		tables = append(tables, f.tables...)
		beanTables = append(beanTables, f.beanTables...)
	}
	return tables, beanTables
}

// parts is what a framework builds in an application.
type parts struct {
	chains []javaconf.Chain
	// server is the pool that requests arrive on, if the framework has that pool.
	server *javaconf.Pool
	// databases are clients that the server's threads call directly.
	databases []*javaconf.Client
}

// namedPart returns the part whose subject is KIND/NAME.
func namedPart(kind, name string) javaconf.Part {
	return javaconf.Part{Subject: javaconf.Subject{Kind: kind, Name: name}, Name: name}
}

// Options are the facts about an application that its files cannot tell.
type Options struct {
	// App is the folder or the name of the one application to read, or "" for all. Package project goes by it.
	App string
	// Generation follows from the build, or else from the keys, if it is empty.
	Generation Generation
	// Profiles, if there are any, replace the active profiles that the files choose.
	Profiles []string
	// CPUs is the number of the machine's processors, or 0 to go by the container's limit.
	CPUs int
}

// Read works out the settings in force in a project. It fails if an imported file cannot be read, or if the
// project has too many pools and clients.
func Read(project *spring.Project, options Options) (*javaconf.App, error) {
	report := newReport(project.Folder)
	stack := chooseStack(report, options.Generation, project)
	withBuild := *project
	withBuild.Build = stack.build
	env, err := spring.NewEnvironment(&withBuild, stack.loadingRules(), options.Profiles)
	if err != nil {
		return nil, err
	}
	tables, _ := allTables()
	tables = withDataSourceFirst(tables, env, project.Build)
	cfg := &config{
		env:     env,
		keys:    newKeyIndex(env.Properties, tables, stack),
		stack:   stack,
		project: project,
		cpus:    cmp.Or(options.CPUs, processorsOf(project.CPULimit)),
		report:  report,
	}
	cfg.code = readCode(cfg)
	if cfg.keys.countSubjects()+countOwnedBeans(env.Beans) > limits.ConfigNames.Max {
		return nil, fmt.Errorf("%s: %w", cmp.Or(project.Folder, project.Files[0].Path), limits.ConfigNames)
	}
	checkApplication(cfg, project)
	checkUnreadKeys(cfg)
	checkOverrides(cfg)

	built := readFrameworks(cfg)
	noteKeysInNoTable(cfg)
	noteUndecidedParts(report, built.chains)
	app := report.finish()
	app.Server = built.server
	app.Chains = built.chains
	return app, nil
}

// readFrameworks reads every framework, and puts each pool and client that they build in some chain.
func readFrameworks(cfg *config) parts {
	clients := readClients(cfg)
	clients.inCode = readClientsInCode(cfg)
	var all parts
	for _, f := range frameworks {
		if f.read == nil {
			continue
		}
		built := f.read(cfg, clients)
		all.chains = append(all.chains, built.chains...)
		all.databases = append(all.databases, built.databases...)
		all.server = cmp.Or(all.server, built.server)
	}
	for _, database := range all.databases {
		all.chains = append(all.chains, javaconf.Chain{Pool: all.server, Client: database})
	}
	if all.server != nil && len(all.chains) == 0 {
		all.chains = append(all.chains, javaconf.Chain{Pool: all.server})
	}
	all.chains = withUnchainedClients(all.chains,
		slices.Concat(clients.named, []*javaconf.Client{clients.likelyUnnamed()}, clients.inCode.all))
	return all
}

func countOwnedBeans(beans []*spring.Bean) int {
	owned := 0
	for _, b := range beans {
		if slices.ContainsFunc(frameworks, func(f framework) bool { return f.ownsBean != nil && f.ownsBean(b) }) {
			owned++
		}
	}
	return owned
}

// A config is an application's configuration, as a framework is given it. Only the report changes.
type config struct {
	env  *spring.Environment
	keys *keyIndex
	stack
	project *spring.Project
	// code is what the project's Java and Kotlin files set up. It is empty, and not nil, if there are none.
	code *code
	// cpus is 0 if the number is unknown.
	cpus   int
	report *report
}
