import "./no-eval.ts";
import "./styles/index.css";
import { createRoot } from "react-dom/client";
import { App } from "./app.tsx";
import { adoptToken } from "./client/token.ts";
import { connectHost } from "./host/connect.ts";
import { language } from "./i18n/index.ts";
import { watchRoute } from "./state/route.ts";

adoptToken();
connectHost();
watchRoute();
document.documentElement.lang = language;
createRoot(document.getElementById("root") ?? document.body).render(<App />);
