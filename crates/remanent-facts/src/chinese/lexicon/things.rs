//! Products, organisations, events and ailments.

use crate::chinese::words::Words;

/// Each group is a kind of product of which people use one, and then its makes.
pub static PRODUCTS: Words = Words::new(
    "手机 iphone 华为 小米 红米 oppo vivo 荣耀 三星 一加 魅族 pixel 安卓 苹果 安卓机|\
     电脑 笔记本 笔记本电脑 macbook thinkpad mac 联想 戴尔 惠普 华硕 surface 台式机|平板 ipad|\
     车 汽车 轿车 suv 电车 油车 新能源车 特斯拉 model 比亚迪 丰田 本田 大众 宝马 奔驰 奥迪 日产 别克 福特 马自达 蔚来 理想 小鹏 吉利 \
     长安 五菱 沃尔沃 雷克萨斯 保时捷 卡罗拉 凯美瑞 思域 雅阁 飞度 高尔夫 朗逸 轩逸 帕萨特 问界 极氪 领克 哈弗 su|\
     自行车 单车 山地车 公路车|电动车 电瓶车|摩托车 摩托|相机 佳能 尼康 富士 徕卡|\
     系统 操作系统 windows macos linux ubuntu debian arch fedora|编辑器 ide vim neovim emacs vscode vs sublime helix cursor zed \
     intellij idea pycharm|浏览器 chrome firefox safari edge|数据库 mysql postgres postgresql mongodb oracle sqlite tidb|\
     框架 react vue angular svelte|语言 编程语言 python java go golang rust c++ javascript typescript kotlin swift php|\
     运营商 移动 联通 电信|笔记软件 notion obsidian 印象笔记 语雀|办公软件 钉钉 飞书 企业微信 slack|输入法|云 阿里云 腾讯云 aws azure",
);

pub static ORGANISATIONS: Words = Words::new(
    "公司 银行 医院 学校 小学 中学 大学 学院 幼儿园 工厂 厂 店 局 所 院 社 集团 机构 单位 企业 国企 外企 大厂 工作室 中心 超市 餐厅 \
     馆 科技 电视台 政府 证券 保险 航空 酒店 腾讯 阿里 阿里巴巴 字节 字节跳动 百度 华为 美团 京东 网易 小米 拼多多 滴滴 快手 微软 \
     谷歌 苹果 亚马逊 小红书 蚂蚁 携程 比亚迪 大疆 台积电 顺丰",
);

pub static SCHOOLS: Words = Words::new(
    "大学 学院 学校 中学 小学 一中 二中 附中 附小 幼儿园 北大 清华 复旦 浙大 交大 人大 武大 南大 理工 师大 科大 台大",
);

pub static EVENTS: Words = Words::new(
    "会议 会 典礼 婚礼 婚期 考试 面试 答辩 手术 体检 复查 复诊 预约 航班 飞机 机票 火车 高铁 比赛 演出 活动 发布 上线 截止 deadline \
     ddl 旅行 旅游 行程 出差 课 聚餐 约会 培训 论坛 展 节 项目 论文 报告 汇报 演讲 评审 交付 验收 签证 合同 租约 预产期 开学 搬家 \
     团建 年假 假期 马拉松 讲座 考核 开业 交房 考 赛 宴 到期 出发 入职 毕业",
);

pub static AILMENTS: Words = Words::new(
    "病 症 炎 癌 高血压 低血压 血压 血糖 血脂 尿酸 哮喘 近视 近视眼 散光 色盲 色弱 失眠 偏头痛 痛风 贫血 结石 不耐受 不耐 湿疹 骨折 \
     甲亢 甲减 脂肪肝 腰椎 颈椎 恐高 晕车 晕船 怀孕 手术 住院 药 胰岛素 过敏 抑郁 旧伤 膝盖 adhd 结节 胃溃疡 胆固醇",
);
