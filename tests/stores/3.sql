-- A store as format 3 wrote it. Every later release must open it, so it is never edited.
BEGIN TRANSACTION;
CREATE TABLE checkpoints (
	item_id INTEGER NOT NULL, 
	stage TEXT NOT NULL, 
	status TEXT NOT NULL, 
	finished_at DATETIME NOT NULL, 
	data JSON NOT NULL, 
	CONSTRAINT checkpoints_key PRIMARY KEY (item_id, stage), 
	CONSTRAINT checkpoints_item_id_exists FOREIGN KEY(item_id) REFERENCES items (id) ON DELETE CASCADE
);
INSERT INTO "checkpoints" VALUES(1,'classify','done','2026-12-31 09:04:33.480828','{"intent":"debt_statement","intent_confidence":0.99,"signs":["case","client_words","debt_words","figure_words","money","sole_amount","statement_words","total"],"sent":"2025-03-03T09:00:00+01:00","subject":"Forderungsaufstellung","caption":null,"sender":"Falkenried Inkasso GmbH <post@falkenried.example>","schema":"creditor-claim","findings":[]}');
INSERT INTO "checkpoints" VALUES(2,'classify','done','2026-12-31 09:04:33.480828','{"intent":"debt_statement","intent_confidence":0.99,"signs":["case","client_words","debt_words","figure_words","money","sole_amount","statement_words","total"],"sent":"2025-03-03T09:00:00+01:00","subject":"Forderungsaufstellung","caption":null,"sender":"Falkenried Inkasso GmbH <post@falkenried.example>","schema":"creditor-claim","findings":[]}');
INSERT INTO "checkpoints" VALUES(1,'extract','done','2026-12-31 09:04:33.542093','{"sources":[{"source":"mail.eml","schema":"creditor-claim","fields":{"total_claim":{"value":"1250","unit":"EUR","units":[],"status":"accepted","confidence":0.88,"derived":false,"program":null,"evidence":[{"source":"mail.eml","text":"1.250,00 EUR","span":[191,203],"line":8}],"readings":[{"agent":"text","value":"1250","confidence":0.88,"program":null,"about":null,"evidence":[{"source":"mail.eml","text":"1.250,00 EUR","span":[191,203],"line":8}]}],"decision":{"method":"unopposed","losers":[]}},"principal":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"interest":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"costs":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"payments":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"creditor":{"value":"Falkenried Inkasso GmbH","unit":null,"units":[],"status":"accepted","confidence":0.85,"derived":false,"program":null,"evidence":[{"source":"mail.eml","text":"Falkenried Inkasso GmbH","span":[101,124],"line":5}],"readings":[{"agent":"text","value":"Falkenried Inkasso GmbH","confidence":0.85,"program":null,"about":null,"evidence":[{"source":"mail.eml","text":"Falkenried Inkasso GmbH","span":[101,124],"line":5}]}],"decision":{"method":"unopposed","losers":[]}},"reference":{"value":"FR-20418","unit":null,"units":[],"status":"accepted","confidence":0.85,"derived":false,"program":null,"evidence":[{"source":"mail.eml","text":"FR-20418","span":[165,173],"line":7}],"readings":[{"agent":"text","value":"FR-20418","confidence":0.85,"program":null,"about":null,"evidence":[{"source":"mail.eml","text":"FR-20418","span":[165,173],"line":7}]}],"decision":{"method":"unopposed","losers":[]}},"client_name":{"value":"Jonas Brückner","unit":null,"units":[],"status":"accepted","confidence":0.9,"derived":false,"program":null,"evidence":[{"source":"mail.eml","text":"Jonas Brückner","span":[136,150],"line":6}],"readings":[{"agent":"text","value":"Jonas Brückner","confidence":0.9,"program":null,"about":null,"evidence":[{"source":"mail.eml","text":"Jonas Brückner","span":[136,150],"line":6}]}],"decision":{"method":"unopposed","losers":[]}},"instalment_amount":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"instalment_count":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"reason_code":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"client_born":{"value":"1958-03-12","unit":null,"units":[],"status":"accepted","confidence":0.8,"derived":false,"program":null,"evidence":[{"source":"mail.eml","text":"12.03.1958","span":[218,228],"line":9}],"readings":[{"agent":"text","value":"1958-03-12","confidence":0.8,"program":null,"about":null,"evidence":[{"source":"mail.eml","text":"12.03.1958","span":[218,228],"line":9}]}],"decision":{"method":"unopposed","losers":[]}}},"findings":[],"checks":[{"name":"components_add_up","status":"skipped","expression":"principal + interest + costs - payments = total_claim","detail":"no interest, costs, payments","fields":[]}],"needs_review":false}]}');
INSERT INTO "checkpoints" VALUES(2,'extract','done','2026-12-31 09:04:33.542093','{"sources":[{"source":"mail.eml","schema":"creditor-claim","fields":{"total_claim":{"value":"480","unit":"EUR","units":[],"status":"accepted","confidence":0.9,"derived":false,"program":null,"evidence":[{"source":"mail.eml","text":"480,00 EUR","span":[191,201],"line":8}],"readings":[{"agent":"text","value":"480","confidence":0.9,"program":null,"about":null,"evidence":[{"source":"mail.eml","text":"480,00 EUR","span":[191,201],"line":8}]}],"decision":{"method":"unopposed","losers":[]}},"principal":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"interest":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"costs":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"payments":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"creditor":{"value":"Falkenried Inkasso GmbH","unit":null,"units":[],"status":"accepted","confidence":0.85,"derived":false,"program":null,"evidence":[{"source":"mail.eml","text":"Falkenried Inkasso GmbH","span":[101,124],"line":5}],"readings":[{"agent":"text","value":"Falkenried Inkasso GmbH","confidence":0.85,"program":null,"about":null,"evidence":[{"source":"mail.eml","text":"Falkenried Inkasso GmbH","span":[101,124],"line":5}]}],"decision":{"method":"unopposed","losers":[]}},"reference":{"value":"FR-77310","unit":null,"units":[],"status":"accepted","confidence":0.85,"derived":false,"program":null,"evidence":[{"source":"mail.eml","text":"FR-77310","span":[165,173],"line":7}],"readings":[{"agent":"text","value":"FR-77310","confidence":0.85,"program":null,"about":null,"evidence":[{"source":"mail.eml","text":"FR-77310","span":[165,173],"line":7}]}],"decision":{"method":"unopposed","losers":[]}},"client_name":{"value":"Jonas Brückner","unit":null,"units":[],"status":"accepted","confidence":0.9,"derived":false,"program":null,"evidence":[{"source":"mail.eml","text":"Jonas Brückner","span":[136,150],"line":6}],"readings":[{"agent":"text","value":"Jonas Brückner","confidence":0.9,"program":null,"about":null,"evidence":[{"source":"mail.eml","text":"Jonas Brückner","span":[136,150],"line":6}]}],"decision":{"method":"unopposed","losers":[]}},"instalment_amount":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"instalment_count":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"reason_code":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"client_born":{"value":"1991-11-02","unit":null,"units":[],"status":"accepted","confidence":0.8,"derived":false,"program":null,"evidence":[{"source":"mail.eml","text":"02.11.1991","span":[216,226],"line":9}],"readings":[{"agent":"text","value":"1991-11-02","confidence":0.8,"program":null,"about":null,"evidence":[{"source":"mail.eml","text":"02.11.1991","span":[216,226],"line":9}]}],"decision":{"method":"unopposed","losers":[]}}},"findings":[],"checks":[{"name":"components_add_up","status":"skipped","expression":"principal + interest + costs - payments = total_claim","detail":"no interest, costs, payments","fields":[]}],"needs_review":false}]}');
INSERT INTO "checkpoints" VALUES(1,'consolidate','done','2026-12-31 09:04:33.551906','{"source":"mail.eml","intent":"debt_statement","intent_confidence":0.99,"signs":["case","client_words","debt_words","figure_words","money","sole_amount","statement_words","total"],"sent":"2025-03-03T09:00:00+01:00","subject":"Forderungsaufstellung","caption":null,"sender":"Falkenried Inkasso GmbH <post@falkenried.example>","schema":"creditor-claim","findings":[],"fields":{"total_claim":{"value":"1250","unit":"EUR","units":[],"status":"accepted","confidence":0.88,"derived":false,"program":null,"evidence":[{"source":"mail.eml","text":"1.250,00 EUR","span":[191,203],"line":8}],"readings":[{"agent":"text","value":"1250","confidence":0.88,"program":null,"about":null,"evidence":[{"source":"mail.eml","text":"1.250,00 EUR","span":[191,203],"line":8}]}],"decision":{"method":"unopposed","losers":[]}},"principal":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"interest":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"costs":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"payments":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"creditor":{"value":"Falkenried Inkasso GmbH","unit":null,"units":[],"status":"accepted","confidence":0.85,"derived":false,"program":null,"evidence":[{"source":"mail.eml","text":"Falkenried Inkasso GmbH","span":[101,124],"line":5}],"readings":[{"agent":"text","value":"Falkenried Inkasso GmbH","confidence":0.85,"program":null,"about":null,"evidence":[{"source":"mail.eml","text":"Falkenried Inkasso GmbH","span":[101,124],"line":5}]}],"decision":{"method":"unopposed","losers":[]}},"reference":{"value":"FR-20418","unit":null,"units":[],"status":"accepted","confidence":0.85,"derived":false,"program":null,"evidence":[{"source":"mail.eml","text":"FR-20418","span":[165,173],"line":7}],"readings":[{"agent":"text","value":"FR-20418","confidence":0.85,"program":null,"about":null,"evidence":[{"source":"mail.eml","text":"FR-20418","span":[165,173],"line":7}]}],"decision":{"method":"unopposed","losers":[]}},"client_name":{"value":"Jonas Brückner","unit":null,"units":[],"status":"accepted","confidence":0.9,"derived":false,"program":null,"evidence":[{"source":"mail.eml","text":"Jonas Brückner","span":[136,150],"line":6}],"readings":[{"agent":"text","value":"Jonas Brückner","confidence":0.9,"program":null,"about":null,"evidence":[{"source":"mail.eml","text":"Jonas Brückner","span":[136,150],"line":6}]}],"decision":{"method":"unopposed","losers":[]}},"instalment_amount":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"instalment_count":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"reason_code":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"client_born":{"value":"1958-03-12","unit":null,"units":[],"status":"accepted","confidence":0.8,"derived":false,"program":null,"evidence":[{"source":"mail.eml","text":"12.03.1958","span":[218,228],"line":9}],"readings":[{"agent":"text","value":"1958-03-12","confidence":0.8,"program":null,"about":null,"evidence":[{"source":"mail.eml","text":"12.03.1958","span":[218,228],"line":9}]}],"decision":{"method":"unopposed","losers":[]}}},"checks":[{"name":"components_add_up","status":"skipped","expression":"principal + interest + costs - payments = total_claim","detail":"no interest, costs, payments","fields":[]}],"needs_review":false,"review_reason":null}');
INSERT INTO "checkpoints" VALUES(2,'consolidate','done','2026-12-31 09:04:33.551906','{"source":"mail.eml","intent":"debt_statement","intent_confidence":0.99,"signs":["case","client_words","debt_words","figure_words","money","sole_amount","statement_words","total"],"sent":"2025-03-03T09:00:00+01:00","subject":"Forderungsaufstellung","caption":null,"sender":"Falkenried Inkasso GmbH <post@falkenried.example>","schema":"creditor-claim","findings":[],"fields":{"total_claim":{"value":"480","unit":"EUR","units":[],"status":"accepted","confidence":0.9,"derived":false,"program":null,"evidence":[{"source":"mail.eml","text":"480,00 EUR","span":[191,201],"line":8}],"readings":[{"agent":"text","value":"480","confidence":0.9,"program":null,"about":null,"evidence":[{"source":"mail.eml","text":"480,00 EUR","span":[191,201],"line":8}]}],"decision":{"method":"unopposed","losers":[]}},"principal":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"interest":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"costs":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"payments":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"creditor":{"value":"Falkenried Inkasso GmbH","unit":null,"units":[],"status":"accepted","confidence":0.85,"derived":false,"program":null,"evidence":[{"source":"mail.eml","text":"Falkenried Inkasso GmbH","span":[101,124],"line":5}],"readings":[{"agent":"text","value":"Falkenried Inkasso GmbH","confidence":0.85,"program":null,"about":null,"evidence":[{"source":"mail.eml","text":"Falkenried Inkasso GmbH","span":[101,124],"line":5}]}],"decision":{"method":"unopposed","losers":[]}},"reference":{"value":"FR-77310","unit":null,"units":[],"status":"accepted","confidence":0.85,"derived":false,"program":null,"evidence":[{"source":"mail.eml","text":"FR-77310","span":[165,173],"line":7}],"readings":[{"agent":"text","value":"FR-77310","confidence":0.85,"program":null,"about":null,"evidence":[{"source":"mail.eml","text":"FR-77310","span":[165,173],"line":7}]}],"decision":{"method":"unopposed","losers":[]}},"client_name":{"value":"Jonas Brückner","unit":null,"units":[],"status":"accepted","confidence":0.9,"derived":false,"program":null,"evidence":[{"source":"mail.eml","text":"Jonas Brückner","span":[136,150],"line":6}],"readings":[{"agent":"text","value":"Jonas Brückner","confidence":0.9,"program":null,"about":null,"evidence":[{"source":"mail.eml","text":"Jonas Brückner","span":[136,150],"line":6}]}],"decision":{"method":"unopposed","losers":[]}},"instalment_amount":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"instalment_count":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"reason_code":{"value":null,"unit":null,"units":[],"status":"missing","confidence":0.0,"derived":false,"program":null,"evidence":[],"readings":[],"decision":null},"client_born":{"value":"1991-11-02","unit":null,"units":[],"status":"accepted","confidence":0.8,"derived":false,"program":null,"evidence":[{"source":"mail.eml","text":"02.11.1991","span":[216,226],"line":9}],"readings":[{"agent":"text","value":"1991-11-02","confidence":0.8,"program":null,"about":null,"evidence":[{"source":"mail.eml","text":"02.11.1991","span":[216,226],"line":9}]}],"decision":{"method":"unopposed","losers":[]}}},"checks":[{"name":"components_add_up","status":"skipped","expression":"principal + interest + costs - payments = total_claim","detail":"no interest, costs, payments","fields":[]}],"needs_review":false,"review_reason":null}');
CREATE TABLE claims (
	item_id INTEGER NOT NULL, 
	creditor_key TEXT NOT NULL, 
	client_key TEXT NOT NULL, 
	dated DATETIME NOT NULL, 
	amount TEXT NOT NULL, 
	flagged BOOLEAN NOT NULL, 
	reference_key TEXT, 
	creditor TEXT, 
	client TEXT, 
	reference TEXT, 
	currency TEXT, 
	previous_id INTEGER, domain TEXT, placed TEXT, debt INTEGER, debtor_key TEXT, rivals JSON, doubted BOOLEAN DEFAULT 0 NOT NULL, passed BOOLEAN DEFAULT 0 NOT NULL, misdated BOOLEAN DEFAULT 0 NOT NULL, unordered BOOLEAN DEFAULT 0 NOT NULL, trusted BOOLEAN DEFAULT 0 NOT NULL, born DATE, 
	CONSTRAINT claims_key PRIMARY KEY (item_id), 
	CONSTRAINT claims_item_id_exists FOREIGN KEY(item_id) REFERENCES items (id) ON DELETE CASCADE
);
INSERT INTO "claims" VALUES(1,'falkenriedinkasso','bruckner jonas','2025-03-03 08:00:00.000000','1250',0,'fr20418','Falkenried Inkasso GmbH','Jonas Brückner','FR-20418','EUR',NULL,'falkenried.example',NULL,1,'bruckner jonas/1958-03-12',NULL,0,0,0,0,1,'1958-03-12');
INSERT INTO "claims" VALUES(2,'falkenriedinkasso','bruckner jonas','2025-03-03 08:00:00.000000','490',0,'fr77310','Falkenried Inkasso GmbH','Jonas Brückner','FR-77310','EUR',NULL,'falkenried.example',NULL,2,'bruckner jonas/1991-11-02',NULL,0,1,0,0,1,'1991-11-02');
CREATE TABLE conversations (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name TEXT NOT NULL, 
	user_id TEXT NOT NULL, 
	started_at DATETIME NOT NULL, 
	documents JSON NOT NULL, 
	panel TEXT, 
	CONSTRAINT conversations_one_name UNIQUE (name)
);
CREATE TABLE decisions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	item_id INTEGER NOT NULL, 
	outcome TEXT NOT NULL, 
	reviewer TEXT NOT NULL, 
	decided_at DATETIME NOT NULL, 
	corrections JSON, 
	note TEXT, "before" JSON, undone_by TEXT, undone_at DATETIME, 
	CONSTRAINT decisions_item_id_exists FOREIGN KEY(item_id) REFERENCES items (id) ON DELETE CASCADE
);
INSERT INTO "decisions" VALUES(1,2,'corrected','anna','2026-12-31 09:04:33.622007','{"total_claim":{"value":"490","unit":null}}',NULL,'{"corrections":null,"vouched":null,"placed":{}}',NULL,NULL);
CREATE TABLE erased_contents (
	mark TEXT NOT NULL, 
	CONSTRAINT erased_contents_key PRIMARY KEY (mark)
);
CREATE TABLE erasures (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	item INTEGER NOT NULL, 
	erased_at DATETIME NOT NULL
, erased_by TEXT);
CREATE TABLE items (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	digest TEXT NOT NULL, 
	source TEXT NOT NULL, 
	size INTEGER NOT NULL, 
	received_at DATETIME NOT NULL, 
	revision INTEGER NOT NULL, 
	status TEXT NOT NULL, 
	attempts INTEGER NOT NULL, 
	schema TEXT, 
	locale TEXT, 
	stage TEXT, 
	error TEXT, 
	worker TEXT, 
	review TEXT, 
	reason TEXT, 
	reviewer TEXT, 
	held_until DATETIME, 
	sent_at DATETIME, 
	queued_at DATETIME, 
	leased_until DATETIME, 
	closed_at DATETIME, 
	priority INTEGER, 
	waited DOUBLE, 
	corrections JSON, 
	vouched JSON, holder TEXT, tabs JSON, placed TEXT, words TEXT, 
	CONSTRAINT items_one_digest UNIQUE (digest)
);
INSERT INTO "items" VALUES(1,'19312c1d7d9fdbae80898072bd123d120cd0b2c5cbc0720e86086d5aa17b90e0','mail.eml',528,'2026-12-31 09:04:33.156913',0,'done',0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'2026-12-31 09:04:33.542093',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'maileml forderungsaufstellung falkenriedinkassogmbhpostfalkenriedexample 125000 falkenriedinkassogmbh fr20418 jonasbruckner 19580312');
INSERT INTO "items" VALUES(2,'c3f8642064cc7e97e57530269a72cbba04f2dd4dadb2384beda6c23e5b24bb35','mail.eml',526,'2026-12-31 09:04:33.174533',1,'done',0,NULL,NULL,NULL,NULL,NULL,'corrected',NULL,'anna',NULL,'2026-12-31 09:04:33.542093',NULL,NULL,'2026-12-31 09:04:33.622007',NULL,NULL,'{"total_claim":{"value":"490","unit":null}}','{"intent":"debt_statement","total_claim":"490","creditor":"Falkenried Inkasso GmbH","reference":"FR-77310","client_name":"Jonas Brückner","client_born":"1991-11-02"}',NULL,NULL,NULL,'maileml forderungsaufstellung falkenriedinkassogmbhpostfalkenriedexample 48000 falkenriedinkassogmbh fr77310 jonasbruckner 19911102 49000');
CREATE TABLE mailboxes (
	address TEXT NOT NULL, 
	validity BIGINT NOT NULL, 
	uid BIGINT NOT NULL, 
	CONSTRAINT mailboxes_key PRIMARY KEY (address)
);
CREATE TABLE originals (
	item_id INTEGER NOT NULL, 
	data BLOB NOT NULL, 
	CONSTRAINT originals_key PRIMARY KEY (item_id), 
	CONSTRAINT originals_item_id_exists FOREIGN KEY(item_id) REFERENCES items (id) ON DELETE CASCADE
);
INSERT INTO "originals" VALUES(1,X'46726F6D3A2046616C6B656E7269656420496E6B6173736F20476D6248203C706F73744066616C6B656E726965642E6578616D706C653E0A546F3A206F666669636540636F756E73656C2E6578616D706C650A5375626A6563743A20466F72646572756E67736175667374656C6C756E670A446174653A204D6F6E2C203033204D617220323032352030393A30303A3030202B303130300A436F6E74656E742D547970653A20746578742F706C61696E3B20636861727365743D227574662D38220A436F6E74656E742D5472616E736665722D456E636F64696E673A20386269740A4D494D452D56657273696F6E3A20312E300A0A5365687220676565687274652044616D656E20756E642048657272656E2C0A0A77696520676577C3BC6E7363687420657268616C74656E2053696520756E7365726520466F72646572756E67736175667374656C6C756E672E0A0A476CC3A47562696765723A2046616C6B656E7269656420496E6B6173736F20476D62480A536368756C646E65723A204A6F6E6173204272C3BC636B6E65720A416B74656E7A65696368656E3A2046522D32303431380A476573616D74666F72646572756E673A20312E3235302C3030204555520A47656275727473646174756D3A2031322E30332E313935380A0A4D697420667265756E646C696368656E204772C3BCC39F656E0A46616C6B656E7269656420496E6B6173736F20476D62480A');
INSERT INTO "originals" VALUES(2,X'46726F6D3A2046616C6B656E7269656420496E6B6173736F20476D6248203C706F73744066616C6B656E726965642E6578616D706C653E0A546F3A206F666669636540636F756E73656C2E6578616D706C650A5375626A6563743A20466F72646572756E67736175667374656C6C756E670A446174653A204D6F6E2C203033204D617220323032352030393A30303A3030202B303130300A436F6E74656E742D547970653A20746578742F706C61696E3B20636861727365743D227574662D38220A436F6E74656E742D5472616E736665722D456E636F64696E673A20386269740A4D494D452D56657273696F6E3A20312E300A0A5365687220676565687274652044616D656E20756E642048657272656E2C0A0A77696520676577C3BC6E7363687420657268616C74656E2053696520756E7365726520466F72646572756E67736175667374656C6C756E672E0A0A476CC3A47562696765723A2046616C6B656E7269656420496E6B6173736F20476D62480A536368756C646E65723A204A6F6E6173204272C3BC636B6E65720A416B74656E7A65696368656E3A2046522D37373331300A476573616D74666F72646572756E673A203438302C3030204555520A47656275727473646174756D3A2030322E31312E313939310A0A4D697420667265756E646C696368656E204772C3BCC39F656E0A46616C6B656E7269656420496E6B6173736F20476D62480A');
CREATE TABLE schemas (
	digest TEXT NOT NULL, 
	name TEXT NOT NULL, 
	toml TEXT NOT NULL, 
	CONSTRAINT schemas_key PRIMARY KEY (digest)
);
CREATE TABLE settings (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT settings_key PRIMARY KEY (name)
);
INSERT INTO "settings" VALUES('store','03c5a7e63f8848848462a0770fac0ce4');
INSERT INTO "settings" VALUES('close_after','7');
INSERT INTO "settings" VALUES('erase_after','0');
INSERT INTO "settings" VALUES('last_erasure','');
CREATE TABLE sign_ins (
	digest TEXT NOT NULL, 
	started_at DATETIME NOT NULL, 
	CONSTRAINT sign_ins_key PRIMARY KEY (digest)
);
CREATE TABLE tieout_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT tieout_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "tieout_version" VALUES('3');
CREATE TABLE turns (
	conversation_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	question TEXT NOT NULL, 
	asked_by TEXT NOT NULL, 
	answered_at DATETIME NOT NULL, 
	answer JSON NOT NULL, 
	display JSON NOT NULL, 
	CONSTRAINT turns_key PRIMARY KEY (conversation_id, number), 
	CONSTRAINT turns_conversation_id_exists FOREIGN KEY(conversation_id) REFERENCES conversations (id) ON DELETE CASCADE
);
CREATE INDEX conversations_by_user ON conversations (user_id, id);
CREATE INDEX items_by_status ON items (status, id);
CREATE INDEX items_by_worker ON items (worker) WHERE worker IS NOT NULL;
CREATE INDEX items_by_review ON items (review, id) WHERE review IS NOT NULL;
CREATE INDEX items_by_priority ON items (review, priority, id) WHERE review IS NOT NULL;
CREATE INDEX items_by_age ON items (review, status, queued_at) WHERE review IS NOT NULL;
CREATE INDEX items_by_wait ON items (waited) WHERE waited IS NOT NULL;
CREATE INDEX decisions_by_item ON decisions (item_id);
CREATE INDEX claims_by_client ON claims (client_key);
CREATE INDEX claims_by_reference ON claims (reference_key);
CREATE INDEX claims_by_debtor ON claims (debtor_key);
CREATE INDEX claims_by_debt ON claims (debt, dated);
CREATE INDEX claims_by_placing ON claims (placed) WHERE placed IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('items',2);
INSERT INTO "sqlite_sequence" VALUES('decisions',1);
COMMIT;
