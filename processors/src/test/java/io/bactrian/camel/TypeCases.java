package io.bactrian.camel;

import static io.bactrian.camel.TypeCase.Form.BITS;
import static io.bactrian.camel.TypeCase.Form.BOOLEAN;
import static io.bactrian.camel.TypeCase.Form.BYTES;
import static io.bactrian.camel.TypeCase.Form.DOUBLE;
import static io.bactrian.camel.TypeCase.Form.FLOAT;
import static io.bactrian.camel.TypeCase.Form.INSTANT;
import static io.bactrian.camel.TypeCase.Form.JSON;
import static io.bactrian.camel.TypeCase.Form.NUMBER;
import static io.bactrian.camel.TypeCase.Form.OCTET;
import static io.bactrian.camel.TypeCase.Form.PADDED;
import static io.bactrian.camel.TypeCase.Form.TEXT;
import static io.bactrian.camel.TypeCase.Form.TIME;
import static io.bactrian.camel.TypeCase.Form.YEAR;
import static io.bactrian.camel.TypeCase.type;

import java.util.List;

/** The built-in types of each source, with the values that tools are known to change. */
final class TypeCases {
    static final List<TypeCase> POSTGRESQL = List.of(
            type("boolean", "boolean", BOOLEAN, "true", "false"),
            type("smallint", "smallint", NUMBER, "-32768", "32767"),
            type("integer default 40", "int default 40", NUMBER, "null", "-2147483648", "2147483647"),
            type("bigint", "bigint", NUMBER, "-9223372036854775808", "9223372036854775807"),
            type("oid", "int unsigned", NUMBER, "4294967295"),
            type("numeric", "decimal(65,30)", NUMBER, "98765432109876543210.000000000000000000017", "1.10", "-1e-30"),
            type("numeric(12,2)", "decimal(12,2)", NUMBER, "9999999999.99", "-0.01", "0")
                    .andOwn("'NaN'"),
            type("numeric(90,40)", "text", NUMBER, "1e49 + 1e-40"),
            type("real", "float", FLOAT, "0.1", "3.4028235e38", "1.17549435e-38", "16777216")
                    .andOwn("'NaN'", "'-Infinity'", "'-0'"),
            type("float8", "double", DOUBLE, "0.1", "1.7976931348623157e308", "5e-324", "2e23")
                    .andOwn("'NaN'", "'Infinity'"),
            type("money", "text", TEXT, "'-92233720368547758.08'", "1.5"),
            type("char(5)", "char(5)", PADDED, "'ab'", "' é🐫'", "''"),
            type("varchar(9)", "varchar(9)", TEXT, "'trail  '", "''", "'NULL'", "repeat('🐫', 9)"),
            type(
                    "text",
                    "longtext",
                    TEXT,
                    "e'tab\\t''q'' \\\\ \\\\N \\r\\n é'",
                    "repeat('long', 9000)",
                    "'__debezium_unavailable_value'"),
            type("name", "varchar(63)", TEXT, "'a name'"),
            type("\"char\"", "varchar(4)", TEXT, "'x'"),
            type("bytea", "longblob", BYTES, "'\\x00ff5c27'", "''", "repeat('b', 9000)::bytea"),
            type("bit(5)", "varchar(5)", TEXT, "'00101'"),
            type("varbit", "text", TEXT, "'00101'", "''", "repeat('10', 70)::varbit"),
            type("date", "date", TIME, "'1582-10-10'", "'0001-01-01'", "'1969-12-31'", "'9999-12-31'")
                    .andOwn("'infinity'", "'0044-03-15 BC'", "'12345-01-01'"),
            type("time", "time(6)", TIME, "'00:00'", "'23:59:59.999999'", "'24:00'"),
            type("timetz", "varchar(40)", TEXT, "'10:00+05:30'", "'23:59:59.5-12'"),
            type(
                            "timestamp",
                            "datetime(6)",
                            TIME,
                            "'2025-03-30 02:30'",
                            "'1582-10-10 00:00:00.000001'",
                            "'1969-12-31 23:59:59.999999'")
                    .andOwn("'-infinity'", "'0044-03-15 12:00 BC'", "'294276-12-31 23:59:59'"),
            type(
                            "timestamptz",
                            "datetime(6)",
                            INSTANT,
                            "'2025-10-26 00:30+00'",
                            "'2025-10-26 01:30:00.000001+00'",
                            "'1800-01-01 00:00+00'")
                    .andOwn("'infinity'"),
            type("interval", "varchar(80)", TEXT, "'1 mon -2 days 0.000001 s'", "'-178000000 years'", "'25 hours'"),
            type("uuid", "char(36)", TEXT, "'00000000-0000-4000-8000-00000000000a'"),
            type("json", "longtext", TEXT, "'{\"b\":1,  \"b\":1.10}'", "'null'"),
            type("jsonb", "json", JSON, "'{\"a\": [1, \"é\", null], \"bb\": {}}'", "'null'", "'\"text\"'"),
            type("jsonpath", "text", TEXT, "'$.a[*] ? (@ > 1)'"),
            type("xml", "text", TEXT, "'<a b=\"c\">é &amp;</a>'"),
            type("mood", "varchar(9)", TEXT, "'so, so'", "''"),
            type("positive", "int", NUMBER, "7"),
            type("pair", "text", TEXT, "'(1,\"a \"\"b\"\"\")'"),
            type("int[]", "text", TEXT, "'{{1,NULL},{3,4}}'", "'{}'", "'[0:1]={7,8}'"),
            type("text[]", "text", TEXT, "array['a,b', null, 'NULL', '', '\\\"']"),
            type("numeric(5,2)[]", "text", TEXT, "'{1.10,NULL,NaN}'"),
            type("bytea[]", "text", TEXT, "array['\\x00ff'::bytea]"),
            type("mood[]", "text", TEXT, "'{glad,\"so, so\"}'"),
            type("timestamp[]", "text", TEXT, "'{\"2025-03-30 02:30\",infinity}'"),
            type("int4range", "text", TEXT, "'[1,5]'", "'empty'"),
            type("int8range", "text", TEXT, "'(,9223372036854775807)'"),
            type("numrange", "text", TEXT, "'(1.10,2]'"),
            type("daterange", "text", TEXT, "'[1582-10-10,infinity)'"),
            type("tsrange", "text", TEXT, "'[2025-03-30 02:30,)'"),
            type("tstzrange", "text", TEXT, "'[2025-10-26 00:30+00,2025-10-26 01:30+00)'"),
            type("timestamptz[]", "text", TEXT, "'{\"2025-10-26 00:30+00\"}'"),
            type("int4multirange", "text", TEXT, "'{[1,3),[7,9)}'"),
            type("inet", "varchar(50)", TEXT, "'10.0.0.1'", "'2001:db8::1/64'"),
            type("cidr", "varchar(50)", TEXT, "'10.0.0.0/8'"),
            type("macaddr", "varchar(30)", TEXT, "'08:00:2b:01:02:03'"),
            type("macaddr8", "varchar(30)", TEXT, "'08:00:2b:01:02:03:04:05'"),
            type("point", "text", TEXT, "'(0.1,-1e300)'"),
            type("line", "text", TEXT, "'{1,2,3}'"),
            type("lseg", "text", TEXT, "'[(0,0),(1,1)]'"),
            type("box", "text", TEXT, "'(1,1),(0,0)'"),
            type("box[]", "text", TEXT, "'{(1,1),(0,0);(2,2),(1,1)}'"),
            type("path", "text", TEXT, "'[(0,0),(1,1)]'", "'((0,0),(1,1))'"),
            type("polygon", "text", TEXT, "'((0,0),(1,1),(2,0))'"),
            type("circle", "text", TEXT, "'<(0,0),1.5>'"),
            type("tsvector", "text", TEXT, "'camel:1A hump:2'"),
            type("tsquery", "text", TEXT, "'camel & !hump'"),
            type("pg_lsn", "text", TEXT, "'16/B374D848'"),
            type("pg_snapshot", "text", TEXT, "'10:20:10,14'"),
            type("tid", "text", TEXT, "'(1,2)'"),
            type("xid8", "text", TEXT, "'18446744073709551615'"),
            type("regtype", "text", TEXT, "'integer'"));

    /** Those of MySQL and MariaDB alike. */
    static final List<TypeCase> MYSQL = List.of(
            type("boolean", "boolean", BOOLEAN, "true", "false"),
            type("tinyint(1)", "smallint", YEAR, "2", "-128"),
            type("tinyint unsigned", "smallint", NUMBER, "255", "128"),
            type("smallint", "smallint", NUMBER, "-32768"),
            type("smallint unsigned", "int", NUMBER, "65535"),
            type("mediumint", "int", NUMBER, "-8388608", "8388607"),
            type("mediumint unsigned", "int", NUMBER, "16777215"),
            type("int default 40", "int default 40", NUMBER, "null", "-2147483648"),
            type("int(8) unsigned zerofill", "bigint", NUMBER, "4294967295", "42"),
            type("bigint", "bigint", NUMBER, "-9223372036854775808", "9223372036854775807"),
            type("bigint unsigned", "numeric(20)", NUMBER, "18446744073709551615", "9223372036854775808", "0"),
            type(
                    "decimal(65,30)",
                    "numeric",
                    NUMBER,
                    "99999999999999999999999999999999999.999999999999999999999999999999",
                    "-0.000000000000000000000000000001",
                    "0"),
            type("decimal(4,0)", "int", NUMBER, "-9999"),
            type("float", "real", FLOAT, "0.1", "3.4028234e38", "16777215", "1.2345678"),
            type("float(7,3)", "real", FLOAT, "1234.567"),
            type("double", "float8", DOUBLE, "0.1", "1.7976931348623157e308", "5e-324", "2e23"),
            type("bit(1)", "boolean", BOOLEAN, "1", "0"),
            type("bit(8)", "int", OCTET, "b'101'", "255"),
            type("bit(9)", "bit(9)", BITS, "b'000000101'", "b'100000000'"),
            type("bit(64)", "varbit", BITS, "18446744073709551615", "1"),
            type("year", "smallint", YEAR, "1901", "2155", "0"),
            type("date", "date", TIME, "'1582-10-10'", "'0001-01-01'", "'9999-12-31'")
                    .andOwn("'0000-00-00'", "'2020-00-15'"),
            type("time", "time", TIME, "'23:59:59'", "'00:00:00'", "'24:00:00'").andOwn("'-838:59:59'", "'838:59:59'"),
            type("time(1)", "time(1)", TIME, "'12:00:00.5'").andOwn("'-00:00:00.5'", "'-01:00:01.9'"),
            type("time(3)", "time(3)", TIME, "'12:00:00.001'", "'24:00:00'").andOwn("'-00:00:01.001'"),
            type("time(6)", "time", TIME, "'23:59:59.999999'").andOwn("'-00:00:00.000001'", "'100:00:00.25'"),
            type("datetime", "timestamp(0)", TIME, "'2025-03-30 02:30:00'", "'1000-01-01 00:00:00'")
                    .andOwn("'0000-00-00 00:00:00'", "'2020-00-00 10:30:00'"),
            type("datetime(3)", "timestamp(3)", TIME, "'1969-12-31 23:59:59.999'"),
            type("datetime(6)", "timestamp", TIME, "'1582-10-10 00:00:00.000001'", "'9999-12-31 23:59:59.999999'"),
            type("timestamp null", "timestamptz", INSTANT, "'1970-01-01 00:00:01'", "'2038-01-19 03:14:07'")
                    .andOwn("'0000-00-00 00:00:00'"),
            type("timestamp(6) null", "timestamptz", INSTANT, "'2025-10-26 00:30:00.000001'", "'2025-10-26 01:30:00'"),
            type("char(5)", "char(5)", PADDED, "'ab '", "' é🐫'", "''"),
            type("char(255)", "text", PADDED, "repeat('🐫', 255)"),
            type("varchar(9)", "varchar(9)", TEXT, "'trail  '", "''", "'NULL'").andOwn("'a\\0b'"),
            type("varchar(300) charset latin1", "text", TEXT, "'€ÿ'", "_latin1 x'818d'"),
            type("char(4) charset utf16", "text", PADDED, "'é🐫'"),
            type("varchar(4) charset ucs2", "text", TEXT, "'é名'"),
            type("varchar(4) charset utf32", "text", TEXT, "'🐫 '"),
            type("varchar(9) charset cp1251", "text", TEXT, "'верблюд'"),
            type("varchar(9) charset sjis", "text", TEXT, "'駱駝ｱ'", "_sjis x'815c815f'"),
            type("varchar(9) charset ujis", "text", TEXT, "_ujis x'a1c08fb0a18eb141'"),
            type("varchar(9) charset dec8", "text", TEXT, "'Œ?'"),
            type("varchar(9) charset gbk", "text", TEXT, "'骆驼'"),
            type("tinytext", "text", TEXT, "'\\\\N\\t''q'''"),
            type("text", "text", TEXT, "repeat('long', 9000)"),
            type("mediumtext", "text", TEXT, "repeat('é', 70000)"),
            type("longtext", "text", TEXT, "'\\r\\n'"),
            type("binary(4)", "bytea", BYTES, "x'00ff'", "x'20202020'", "''"),
            type("varbinary(300)", "bytea", BYTES, "x'00ff5c2700'", "''"),
            type("tinyblob", "bytea", BYTES, "x'ff'"),
            type("blob", "bytea", BYTES, "x'c328'"),
            type("mediumblob", "bytea", BYTES, "repeat(x'fe', 70000)"),
            type("longblob", "bytea", BYTES, "x'00'"),
            type("enum('b','it''s','a,b','2','é\\\\')", "text", TEXT, "'it''s'", "'a,b'", "4", "5"),
            type("enum('ä','b') charset latin1", "varchar(1)", TEXT, "'ä'"),
            type("set('z','a','m','1','2','3','4','5','6')", "text", TEXT, "'a,z'", "''", "511"),
            type("json", "jsonb", JSON, "'{\"a\": [1, \"é\", null], \"bb\": {}}'", "'null'", "'\"text\"'"),
            type(
                    "geometry",
                    "bytea",
                    BYTES,
                    "st_geomfromtext('point(1 2)')",
                    "st_geomfromtext('linestring(0 0,1 1)', 3857)"),
            type("point", "bytea", BYTES, "point(0.1, -2)"),
            type("linestring", "bytea", BYTES, "st_geomfromtext('linestring(0 0,1 1)')"),
            type("polygon", "bytea", BYTES, "st_geomfromtext('polygon((0 0,1 1,2 0,0 0))')"),
            type("multipoint", "bytea", BYTES, "st_geomfromtext('multipoint(0 0,1 1)')"),
            type("multilinestring", "bytea", BYTES, "st_geomfromtext('multilinestring((0 0,1 1))')"),
            type("multipolygon", "bytea", BYTES, "st_geomfromtext('multipolygon(((0 0,1 1,2 0,0 0)))')"),
            type("geometrycollection", "bytea", BYTES, "st_geomfromtext('geometrycollection(point(1 2))')"));

    /** From MySQL 9 on. */
    static final TypeCase VECTOR = type("vector(2)", "bytea", BYTES, "string_to_vector('[1.5, -2]')");

    /** MariaDB has no gb18030, and no emoji in a label. */
    static final List<TypeCase> MYSQL_ONLY = List.of(
            type("varchar(9) charset gb18030", "text", TEXT, "'骆🐫é a'"),
            type("enum('🐫','🐪','why?')", "text", TEXT, "'🐪'", "'🐫'", "'why?'"),
            type("set('a','🐫')", "text", TEXT, "'a,🐫'"));

    static final List<TypeCase> MARIADB = List.of(
            type(
                    "uuid",
                    "uuid",
                    TEXT,
                    "'123e4567-e89b-12d3-a456-426614174000'",
                    "'01890a5d-ac96-774b-bcce-b30209000000'"),
            type("inet4", "inet", TEXT, "'10.0.0.0'", "'255.1.2.3'"),
            type(
                    "inet6",
                    "text",
                    TEXT,
                    "'::'",
                    "'2001:db8::1'",
                    "'::ffff:10.0.0.1'",
                    "'1:0:2:3:4:5:6:0'",
                    "'::1'",
                    "'::1.2.3.4'",
                    "'1:0:0:2:0:0:0:3'"));

    private TypeCases() {}
}
