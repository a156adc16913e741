const en = {
  label: "Notify me",
  hint: "Shows a notice when a run needs you or ends while this page is not in front",
  blocked: "The browser blocks notices from this page. Allow them in its site settings.",
  says: {
    waiting: "Waiting for you",
    planned: "The plan is ready to review",
    completed: "Finished",
    failed: "The run failed",
    paused: "Paused",
    interrupted: "Stopped",
  },
};

const ru: typeof en = {
  label: "Уведомлять",
  hint: "Уведомляет, когда работа ждёт вас или закончилась, а эта страница не на экране",
  blocked: "Браузер блокирует уведомления этой страницы. Разрешите их в настройках сайта.",
  says: {
    waiting: "Ждёт вас",
    planned: "План готов",
    completed: "Готово",
    failed: "Работа завершилась ошибкой",
    paused: "Пауза",
    interrupted: "Остановлено",
  },
};

const pt: typeof en = {
  label: "Notificar",
  hint: "Avisa quando uma execução precisa de você ou termina enquanto esta página não está à frente",
  blocked: "O navegador bloqueia as notificações desta página. Permita-as nas configurações do site.",
  says: {
    waiting: "Aguardando você",
    planned: "O plano está pronto para revisão",
    completed: "Concluído",
    failed: "A execução falhou",
    paused: "Pausado",
    interrupted: "Parado",
  },
};

export const notices = { en, ru, pt };
