"""`biseo doctor` with a real PostgreSQL server and real Python."""

from typing import Any

from command import Command
from postgres import SECRET, Database
from rig import ScriptedModel

ADK_AGENT = '''
from google.adk.agents import Agent

def ring(bell: str) -> str:
    """Ring a bell."""
    return bell

root_agent = Agent(name="bells", instruction="Ring.", tools=[ring], output_key="last")
'''


def found(report: Any, area: str, status: str) -> str:
    checks = [it for it in report["checks"] if it["area"] == area]
    return "\n".join(it["message"] for it in checks if it["status"] == status)


def test_postgres_is_examined_and_left_as_it_is(
    biseo: Command, model: ScriptedModel, database: Database
) -> None:
    def doctor(*args: str, url: str = database.url, status: int = 0) -> Any:
        model.calls("report_ready")
        report = biseo("doctor", "weather", "--data", url, *args, status=status)
        assert SECRET not in str(report) + biseo.stderr
        return report

    assert "no store here yet" in found(doctor(), "store", "warning")
    assert (
        database.sql("SELECT count(*) FROM pg_tables WHERE tableowner = 'biseo'") == "0"
    )
    database.sql("CREATE TABLE sessions ()")
    assert "another program" in found(doctor(status=1), "store", "fault")
    database.sql("DROP TABLE sessions")
    database.sql(f"ALTER DATABASE {database.name} OWNER TO CURRENT_USER")
    assert "owner" in found(doctor(status=1), "store", "fault")
    database.sql(f"ALTER DATABASE {database.name} OWNER TO biseo")
    name = f"{database.name}_ascii"
    database.sql(
        f"CREATE DATABASE {name} OWNER biseo ENCODING 'SQL_ASCII' LOCALE 'C' TEMPLATE template0"
    )
    ascii_only = doctor(url=f"{database.url}_ascii", status=1)
    assert "UTF8" in found(ascii_only, "store", "fault")

    biseo("approvals", "--data", database.url)
    assert "It takes writes" in found(doctor(), "store", "ok")
    wrong = database.url.replace(SECRET, SECRET + "x")
    assert "password" in found(doctor(url=wrong, status=1), "store", "fault")

    database.sql(
        "REVOKE INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public FROM biseo"
    )
    assert "takes no writes" in found(doctor(status=1), "store", "fault")
    assert "sound" in found(doctor("--read-only"), "store", "ok")
    database.sql("UPDATE biseo_format SET version = 999")
    assert "upgrade Biseo" in found(doctor(status=1), "store", "fault")


def test_python_folders_show_their_faults_and_warnings(biseo: Command) -> None:
    biseo.env |= {"BISEO_MODEL": "matcher", "HF_HUB_OFFLINE": "0"}
    biseo("new", "orders")
    report = biseo("doctor", "orders")
    assert "Cases: " in found(report, "agent", "ok")
    assert not found(report, "agent", "warning")

    biseo.write("orders/tools.py", "import no_such_package\n")
    biseo.write("bells/agent.py", ADK_AGENT)
    report = biseo("doctor", "orders", "bells", status=1)
    assert "no_such_package" in found(report, "agent", "fault")
    warnings = found(report, "agent", "warning")
    assert "output_key is not supported" in warnings
    assert "no example requests for ring" in warnings
