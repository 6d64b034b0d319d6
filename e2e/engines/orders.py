"""Schemas and results as Pydantic writes them, on the official SDK."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated, Literal

from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult, TextContent
from pydantic import BaseModel, Field

server = MCPServer("orders")


class Order(BaseModel):
    id: int
    name: str = 'Zoé "Z"'
    total: Decimal = Decimal("12.50")
    weight: float = 2.0
    paid: bool = True


class Loan(BaseModel):
    due: datetime


@server.tool()
def find(id: Literal[1234567890123456789, 7]) -> Annotated[CallToolResult, Order]:
    """Its text lacks its values."""
    order = Order(id=id).model_dump(mode="json")
    return CallToolResult(content=[TextContent(type="text", text="Found 1 order.")], structured_content=order)


@server.tool()
def both(id: int, code: Annotated[str, Field(pattern=r"(?i)\A(?P<code>[a-z]+)\z")]) -> list[Order]:
    """Its text holds its values, a block for each."""
    return [Order(id=id), Order(id=id + 1, name=code)]


@server.tool()
def naive(due: datetime) -> Loan:
    """Its result has no zone, against its own schema."""
    return Loan(due=due.replace(tzinfo=None))


server.run()
