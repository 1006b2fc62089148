"""The client's date of birth in each statement."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.add_column("claims", sa.Column("born", sa.Date))
