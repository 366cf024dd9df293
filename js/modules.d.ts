declare module "*.css";

declare module "all:views" {
  const views: Record<string, import("preact").ComponentType>;
  export default views;
}

declare module "all:panels" {
  const panels: Record<string, import("./explorer/panel").Panel>;
  export default panels;
}
