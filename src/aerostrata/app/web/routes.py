"""The page, what it may ask of the workspace, and the downloads.

A step answers at once. The page then watches `progress`, and fetches itself again when it is over.
"""

import io
import zipfile
from collections.abc import Awaitable, Callable
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from aerostrata.app.questions.answering import MAPPING_FILE
from aerostrata.app.web.page import app_page
from aerostrata.app.workspace import Workspace
from aerostrata.core.errors import InputError
from aerostrata.report.output.folder import MANIFEST, files_in
from aerostrata.traffic import mapping_text

Form = dict[str, str]

_POLICY = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'"


def application(workspace: Workspace, key: str) -> Starlette:
    """The routes, under the key. It is `Guard` that checks who may reach them."""
    routes = [*_views(workspace), *_steps(workspace), *_downloads(workspace)]
    return Starlette(routes=[Mount(f"/{key}", routes=routes)])


def _views(workspace: Workspace) -> list[BaseRoute]:
    async def page(_: Request) -> Response:
        return HTMLResponse(app_page(workspace), headers={"Content-Security-Policy": _POLICY})

    async def progress(_: Request) -> Response:
        return JSONResponse({"step": workspace.step, "failed": workspace.problem is not None})

    return [
        Route("/", page),
        Route("/progress", progress),
        Mount("/static", StaticFiles(packages=[("aerostrata.app.web", "static")])),
        Mount("/styles", StaticFiles(packages=[("aerostrata.report.html", "templates/styles")])),
    ]


def _steps(workspace: Workspace) -> list[BaseRoute]:
    def step(path: str, part: str, act: Callable[[Request], Awaitable[None]]) -> Route:
        """A problem with the step is shown in that `part` of the page."""

        async def endpoint(request: Request) -> Response:
            workspace.problem = None
            try:
                await act(request)
            except InputError as problem:
                workspace.problem, workspace.problem_at = problem, part
                return Response(status_code=422)
            except (LookupError, ValueError, ClientDisconnect):  # a page that is out of date
                return Response(status_code=400)
            return Response(status_code=204)

        return Route(path, endpoint, methods=["POST"])

    def form(path: str, part: str, act: Callable[[Form], None]) -> Route:
        async def with_form(request: Request) -> None:
            act({name: str(value) for name, value in dict(await request.json()).items()})

        return step(path, part, with_form)

    async def upload(request: Request) -> None:
        name, size = request.query_params["name"], int(request.headers.get("content-length", 0))
        if field := request.query_params.get("field"):
            await workspace.add_table(field, name, request.stream(), size)
        else:
            await workspace.add_file(name, request.stream(), size)

    return [
        step("/upload", "files", upload),
        form("/sample", "files", lambda form: workspace.use_sample(form["name"])),
        form("/remove", "files", lambda form: workspace.remove_file(form["name"])),
        form("/read", "reading", lambda _: workspace.read()),
        form("/correct", "reading", lambda form: workspace.correct(int(form["table"]), form)),
        form("/options", "reading", workspace.set_options),
        form("/option", "reading", workspace.set_option),
        form("/forget", "reading", lambda _: workspace.forget_corrections()),
        form("/choose", "question", lambda form: workspace.choose(form["analysis"])),
        form("/ask", "question", lambda form: workspace.ask(form["analysis"], form)),
        form("/workbook", "answer", lambda _: workspace.make_workbook()),
        form("/cancel", "files", lambda _: workspace.cancel()),
    ]


def _downloads(workspace: Workspace) -> list[BaseRoute]:
    def answer_folder(request: Request) -> Path:
        answer = workspace.answer
        if answer is None or answer.inquiry.folder.name != request.path_params["answer"]:
            raise HTTPException(404, "This answer has been replaced. Ask the question again.")
        return answer.inquiry.folder

    def file(request: Request) -> Response:
        folder, name = answer_folder(request), request.path_params["name"]
        if name not in files_in(folder):
            raise HTTPException(404)
        return FileResponse(folder / name)

    def everything(request: Request) -> Response:
        folder, content = answer_folder(request), io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for name in files_in(folder):
                if name != MANIFEST:
                    archive.write(folder / name, name)
        return Response(content.getvalue(), media_type="application/zip")

    async def mapping(_: Request) -> Response:
        tables = workspace.survey.tables if workspace.survey else []
        # The copy of the fleet list goes with the app. The user's own lies beside the mapping.
        tables = [table.with_settings(fleet=Path(table.fleet).name) for table in tables]
        return Response(mapping_text(tables), media_type="application/toml")

    return [
        Route(f"/{MAPPING_FILE}", mapping),
        Route("/answers/{answer}.zip", everything),
        Route("/answers/{answer}/{name:path}", file),
    ]
